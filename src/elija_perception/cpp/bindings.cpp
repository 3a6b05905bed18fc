// Checks shapes and calls the kernels without the GIL. _native.pyi documents each function.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <stdexcept>

#include "kernels.hpp"
#include "viterbi.hpp"

namespace py = pybind11;
using namespace elija;
using namespace py::literals;

namespace {

template <class T>
using Vector = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Array = Vector<float>;

void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

Rows rows_of(const Array& array, int width) {
  require(array.ndim() == 2 && array.size() > 0, "expected frames as a 2-D array that is not empty");
  require(array.shape(1) == width, "frames differ in width");
  return {array.data(), int(array.shape(0)), width};
}

const float* vector_of(const Array& array, py::ssize_t size) {
  require(array.ndim() == 1 && array.size() == size, "a 1-D array has the wrong length");
  return array.data();
}

py::ssize_t frames_in(const Array& samples, int hop) {
  require(samples.ndim() == 1, "expected mono samples, as a 1-D array");
  require(hop > 0, "the hop must be at least one sample");
  return samples.size() / hop;
}

Array stream_powers(const Filters& filters, const Array& samples, int hop,
                    py::array_t<float, py::array::c_style> state) {
  require(std::size_t(state.size()) == filters.state_size(), "the state has the wrong size");
  const py::ssize_t frames = frames_in(samples, hop);
  Array powers({frames, py::ssize_t(filters.bands)});
  band_powers(filters, samples.data(), frames, hop, state.mutable_data(), powers.mutable_data());
  return powers;
}

Array batch_powers(const Filters& filters, const std::vector<Array>& sounds, int hop) {
  py::ssize_t frames = 0;
  for (const Array& samples : sounds) frames += frames_in(samples, hop);
  Array powers({frames, py::ssize_t(filters.bands)});
  float* to = powers.mutable_data();
  {
    py::gil_scoped_release unlocked;
    for (const Array& samples : sounds) {
      std::vector<float> state(filters.state_size());
      band_powers(filters, samples.data(), samples.size() / hop, hop, state.data(), to);
      to += samples.size() / hop * filters.bands;
    }
  }
  return powers;
}

Bank make_bank(const std::vector<Array>& arrays) {
  require(!arrays.empty() && arrays[0].ndim() == 2, "expected at least one 2-D array of frames");
  std::vector<Rows> sequences;
  for (const Array& array : arrays) sequences.push_back(rows_of(array, arrays[0].shape(1)));
  py::gil_scoped_release unlocked;
  return Bank(sequences);
}

Array sequence_of(const Bank& bank, std::size_t index) {
  Array frames({bank.lengths.at(index), bank.width});
  bank.copy_sequence(index, frames.mutable_data());
  return frames;
}

Bank cepstra_of(const Bank& bank, const Array& transform, float mean_share, float slope_weight,
                int slope_reach, float softness, const Array& floor, float echo, float decay,
                int tail_frames) {
  require(tail_frames >= 0 && slope_reach > 0, "a count of frames is out of range");
  const Cepstra recipe{rows_of(transform, bank.width), mean_share, slope_weight, softness, slope_reach};
  const Room room{vector_of(floor, bank.width), echo, decay, tail_frames};
  py::gil_scoped_release unlocked;
  return cepstra(bank, recipe, room);
}

Array align_to(const Bank& bank, const Array& frames, const Array& gaps, float diagonal,
               float penalty, bool squared) {
  const Rows query = rows_of(frames, bank.width);
  const float* gap = vector_of(gaps, query.count);
  Array costs(bank.lengths.size());
  float* to = costs.mutable_data();
  {
    py::gil_scoped_release unlocked;
    align(bank, query, gap, {diagonal, penalty, squared}, to);
  }
  return costs;
}

py::tuple connect_to(const Bank& bank, const Array& frames, const Array& gaps, float diagonal,
                     float penalty, bool squared, float entry, int keep) {
  const Rows query = rows_of(frames, bank.width);
  const float* gap = vector_of(gaps, query.count);
  require(keep > 0, "keep at least one ending");
  py::array_t<Ending> endings({query.count, keep});
  Array reached(query.count + 1);
  Ending* ending = endings.mutable_data();
  float* cost = reached.mutable_data();
  {
    py::gil_scoped_release unlocked;
    connect(bank, query, gap, {diagonal, penalty, squared}, entry, keep, ending, cost);
  }
  return py::make_tuple(endings, reached);
}

py::tuple viterbi_of(const Array& emissions, const Vector<int>& positions, const Vector<double>& entering,
                     const Array& transitions, const Array& endings) {
  const auto hmms = positions.size(), kinds = endings.size();
  require(emissions.ndim() == 3 && emissions.shape(1) == hmms && emissions.shape(2) > 0,
          "expected emission costs as (frames, hmms, states)");
  require(entering.size() == hmms, "expected a cost for entering each HMM");
  for (py::ssize_t hmm = 0; hmm < hmms; ++hmm)
    require(0 <= positions.data()[hmm] && positions.data()[hmm] < kinds, "an HMM has no such position");
  const Rows follows = rows_of(transitions, int(kinds));
  require(follows.count == kinds + 2, "expected transitions from each position, the start and a pause");
  const UnitLoop loop{int(hmms),       int(emissions.shape(2)), int(kinds),    positions.data(),
                      entering.data(), transitions.data(),      endings.data()};
  Path path;
  {
    py::gil_scoped_release unlocked;
    path = viterbi(loop, emissions.data(), int(emissions.shape(0)));
  }
  return py::make_tuple(path.spans, path.cost);
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  PYBIND11_NUMPY_DTYPE(Ending, cost, sequence, start);
  module.def("vector_lanes", &vector_lanes);
  module.def("viterbi", &viterbi_of, "emissions"_a, "positions"_a, "entering"_a, "transitions"_a,
             "endings"_a);
  py::class_<Filters>(module, "Filters", py::module_local())
      .def(py::init([](const Array& bands) { return Filters(rows_of(bands, Filters::kCoefficients)); }))
      .def_property_readonly("state_size", &Filters::state_size)
      .def("stream_powers", &stream_powers, "samples"_a, "hop"_a, "state"_a.noconvert())
      .def("batch_powers", &batch_powers, "sounds"_a, "hop"_a);
  py::class_<Bank>(module, "Bank", py::module_local())
      .def(py::init(&make_bank))
      .def_property_readonly("lengths", [](const Bank& bank) {
        return py::array_t<int>(bank.lengths.size(), bank.lengths.data());
      })
      .def("sequence", &sequence_of, "index"_a)
      .def("cepstra", &cepstra_of, "transform"_a, "mean_share"_a, "slope_weight"_a, "slope_reach"_a,
           "softness"_a, "floor"_a, "echo"_a, "decay"_a, "tail_frames"_a)
      .def("align", &align_to, "query"_a, "gaps"_a, "diagonal"_a, "penalty"_a, "squared"_a)
      .def("connect", &connect_to, "query"_a, "gaps"_a, "diagonal"_a, "penalty"_a, "squared"_a,
           "entry"_a, "keep"_a);
}
