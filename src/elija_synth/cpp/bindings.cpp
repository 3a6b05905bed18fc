// The Python face of the synthesiser: checks shapes, then works without the GIL.
// _kernel.pyi documents each function.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <stdexcept>

#include "synthesiser.hpp"

namespace py = pybind11;
using namespace elija;

namespace {

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

void require(bool holds, const char* message) {
  if (!holds) throw std::invalid_argument(message);
}

py::list perform_scores(const Anatomy& body, const Array<Move>& moves,
                        const std::vector<int>& rows, const std::vector<int>& frames) {
  require(moves.ndim() == 2 && moves.shape(1) >= kBodyChannels && moves.shape(1) <= kMaxChannels,
          "moves must have shape (rows, channels)");
  require(rows.size() == frames.size(), "rows and frames must be of one length");
  const int channels = static_cast<int>(moves.shape(1));
  py::list results;
  std::vector<Job> jobs;
  py::ssize_t first = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    require(rows[i] > 0 && first + rows[i] <= moves.shape(0), "rows must add up to those of moves");
    require(frames[i] > 0 && frames[i] < 1 << 24, "frames must be from 1 to 2^24");
    const int reports = (frames[i] + kFramesPerReport - 1) / kFramesPerReport;
    Array<float> samples(frames[i] * kSamplesPerFrame), touch({reports, kPlaces}),
        trajectory({reports, channels - kBodyChannels});
    jobs.push_back({moves.data(first), rows[i], frames[i], samples.mutable_data(),
                    touch.mutable_data(), trajectory.mutable_data()});
    results.append(py::make_tuple(samples, touch, trajectory));
    first += rows[i];
  }
  {
    py::gil_scoped_release release;
    perform(body, jobs, channels);
  }
  return results;
}

Array<Outline> outline_positions(const Anatomy& body, const Array<float>& positions) {
  require(positions.ndim() == 2 && positions.shape(1) == kBodyChannels,
          "positions must have shape (n, body channels)");
  Array<Outline> outlines(positions.shape(0));
  outline(body, positions.data(), static_cast<int>(positions.shape(0)), outlines.mutable_data());
  return outlines;
}

Array<float> ring_tube(const Anatomy& body, const std::array<float, kBodyChannels>& position,
                       const std::array<float, kSections>& areas,
                       const std::array<float, kSections>& lengths, int steps) {
  require(steps > 0, "steps must be positive");
  Array<float> response(steps);
  ring(body, position.data(), areas.data(), lengths.data(), steps, response.mutable_data());
  return response;
}

Anatomy anatomy_from(const py::kwargs& fields) {
  Anatomy body;
#define READ(name) body.name = fields[#name].cast<decltype(body.name)>()
  READ(tongue), READ(lips), READ(larynx), READ(grid), READ(wall), READ(upper_lip);
  READ(area_law), READ(section_scale), READ(nose_areas), READ(pulse), READ(output_filter);
  READ(scale), READ(f0_hz), READ(extended), READ(breathing);
  READ(glottis_depth), READ(aspiration), READ(creak);
#undef READ
  return body;
}

}  // namespace

PYBIND11_MODULE(_kernel, module) {
  PYBIND11_NUMPY_DTYPE(Move, frame, goal, beta);
  PYBIND11_NUMPY_DTYPE(Outline, areas, lengths, inner, outer);
  py::class_<Anatomy>(module, "Anatomy").def(py::init(&anatomy_from));
  module.attr("MOVE") = py::dtype::of<Move>();
  module.def("lanes", &lanes);
  module.def("perform", &perform_scores);
  module.def("outline", &outline_positions);
  module.def("ring", &ring_tube);
}
