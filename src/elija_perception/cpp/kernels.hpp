// The inner loops of hearing. Plain C++: arguments are checked in bindings.cpp.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace elija {

int vector_lanes();

struct Free {
  void operator()(float* floats) const { std::free(floats); }
};
using Buffer = std::unique_ptr<float[], Free>;

// Uninitialised floats that start on a cache line, or on a huge page if they fill some: a large
// lexicon's features are made afresh for each sound, and small pages fault too slowly for that.
Buffer make_buffer(std::size_t count);

// A view of `count` rows of `width` floats.
struct Rows {
  const float* values;
  int count;
  int width;
};

// Band-pass filters, one a lane. Each is a gain and four sections
// (1 + b z^-1) / (1 + a1 z^-1 + a2 z^-2).
struct Filters {
  static constexpr int kSections = 4;
  static constexpr int kCoefficients = 1 + 3 * kSections;  // The gain, then b, a1, a2 of each.
  static constexpr int kStates = 2 + 2 * kSections;

  explicit Filters(Rows bands);
  std::size_t state_size() const { return coefficients.size() / kCoefficients * kStates; }

  int bands;
  std::vector<float> coefficients;  // [group][coefficient][lane]
};

// Each band's mean power under a triangular window two hops long, written as [frame][band].
// `state` carries the filters and the window from one call to the next.
void band_powers(const Filters& filters, const float* samples, std::size_t frames, int hop,
                 float* state, float* powers);

// Sequences of frames, one a lane, grouped by length so that little of a group is padding.
struct Bank {
  struct Group {
    std::size_t first_row;
    int rows;
    std::vector<int> members;  // Each lane's place in the caller's list.
  };

  explicit Bank(const std::vector<Rows>& sequences);
  // The same grouping with other frames, yet to be written, and `extra` more in each sequence.
  Bank(const Bank& like, int width, int extra);

  float* row(std::size_t index) const { return values.get() + index * row_size; }
  void copy_sequence(int index, float* frames) const;

  int width;
  std::vector<int> lengths;
  std::vector<Group> groups;
  std::size_t rows = 0;
  std::size_t row_size = 0;
  Buffer values;  // [row][value][lane]

 private:
  void allocate();
};

// How band powers become the features that are matched. cepstra.py has the equations.
struct Cepstra {
  Rows transform;
  float mean_share, slope_weight, softness;
  int slope_reach;
};

struct Room {
  const float* floor;
  float echo, decay;
  int tail_frames;
};

Bank cepstra(const Bank& powers, const Cepstra& recipe, const Room& room);

// The cost of a warping path. dtw.py has the recursions.
struct Steps {
  float diagonal, penalty;
  bool squared;
};

// The cost of the cheapest path through `query` and each sequence. A query frame before or after
// the path costs its `gaps`.
void align(const Bank& bank, Rows query, const float* gaps, const Steps& steps, float* costs);

// The cheapest way to reach a query frame as the last frame of one sequence.
struct Ending {
  float cost;
  int sequence, start;
};

// One-pass connected DTW. Writes the `keep` best endings at each frame, and in `reached` the cost
// of explaining the first 0, 1, ... query.count frames.
void connect(const Bank& bank, Rows query, const float* gaps, const Steps& steps, float entry,
             int keep, Ending* endings, float* reached);

}  // namespace elija
