// The synthesiser in plain C++: shares work out among SIMD lanes at this CPU's vector width.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "model.hpp"

#define ELIJA_KERNEL "kernel.inl"
#include <elija_core/each_width.hpp>

namespace elija {

// Dying resonances reach denormal numbers, on which x86 is many times slower.
struct FlushDenormals {
#if defined(__x86_64__)
  const unsigned saved = _mm_getcsr();
  FlushDenormals() { _mm_setcsr(saved | 0x8040); }
  ~FlushDenormals() { _mm_setcsr(saved); }
#endif
};

// A channel's moves keep their order, and one with no stiffness leaves the last in force.
inline std::vector<Cue> cues_in_order(const Job* jobs, int count, int channels) {
  std::vector<Cue> cues;
  for (int lane = 0; lane < count; ++lane) {
    for (int channel = 0; channel < channels; ++channel) {
      std::int32_t latest = 0;
      for (int row = 0; row < jobs[lane].rows; ++row) {
        Move move = jobs[lane].moves[row * channels + channel];
        if (move.beta <= 0) continue;
        move.frame = latest = std::max(latest, move.frame);
        cues.push_back({move, lane, channel});
      }
    }
  }
  std::stable_sort(cues.begin(), cues.end(),
                   [](const Cue& a, const Cue& b) { return a.move.frame < b.move.frame; });
  return cues;
}

// Neighbouring jobs share a vector, so they waste least when they are of like length.
inline void perform(const Anatomy& body, const std::vector<Job>& jobs, int channels) {
  [[maybe_unused]] const FlushDenormals flush;
  const int total = static_cast<int>(jobs.size());
  for (int first = 0; first < total; first += lanes()) {
    const int count = std::min(lanes(), total - first);
    const Job* group = &jobs[first];
    ELIJA_DISPATCH(perform)(body, group, count, channels, cues_in_order(group, count, channels));
  }
}

inline void outline(const Anatomy& body, const float* positions, int total, Outline* outlines) {
  for (int first = 0; first < total; first += lanes())
    ELIJA_DISPATCH(outline)(body, positions + first * kBodyChannels,
                            std::min(lanes(), total - first), outlines + first);
}

inline void ring(const Anatomy& body, const float* position, const float* areas,
                 const float* lengths, int steps, float* response) {
  [[maybe_unused]] const FlushDenormals flush;
  ELIJA_DISPATCH(ring)(body, position, areas, lengths, steps, response);
}

}  // namespace elija
