// One-pass Viterbi decoding through a loop of left-to-right HMMs. units/decoding.py has the equations.
#pragma once

#include <tuple>
#include <vector>

namespace elija {

struct UnitLoop {
  int hmms, states, positions;
  const int* position;       // (hmms)
  const double* entering;    // (hmms)
  const float* transitions;  // (positions + 2, positions): from a position, the start or a pause
  const float* endings;      // (positions): into a pause
};

struct Path {
  std::vector<std::tuple<int, int, int>> spans;  // An HMM, its first frame and the one after its last.
  double cost;
};

// `emissions` is (frames, hmms, states), and silence costs 0. A path ends in a pause.
Path viterbi(const UnitLoop& loop, const float* emissions, int frames);

}  // namespace elija
