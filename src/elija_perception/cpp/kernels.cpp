#include "kernels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>
#include <numeric>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#define ELIJA_KERNEL "kernels.inl"
#include <elija_core/each_width.hpp>

namespace elija {
namespace {

// A filter that rings down in silence reaches subnormal numbers, which some CPUs are slow at.
struct FlushSubnormals {
#if defined(__x86_64__)
  const unsigned saved = _mm_getcsr();
  FlushSubnormals() { _mm_setcsr(saved | _MM_FLUSH_ZERO_ON); }
  ~FlushSubnormals() { _mm_setcsr(saved); }
#endif
};

}  // namespace

int vector_lanes() { return lanes(); }

Buffer make_buffer(std::size_t count) {
  constexpr std::size_t kCacheLine = 64, kHugePage = 2 << 20;
  const std::size_t unit = count * sizeof(float) < kHugePage ? kCacheLine : kHugePage;
  const std::size_t bytes = (count * sizeof(float) / unit + 1) * unit;
  Buffer buffer(static_cast<float*>(std::aligned_alloc(unit, bytes)));
  if (!buffer) throw std::bad_alloc();
#if defined(__linux__)
  if (unit == kHugePage) madvise(buffer.get(), bytes, MADV_HUGEPAGE);
#endif
  return buffer;
}

Filters::Filters(Rows rows) : bands(rows.count) {
  const int n = lanes();
  coefficients.resize((bands + n - 1) / n * kCoefficients * n);
  for (int band = 0; band < bands; ++band)
    for (int k = 0; k < kCoefficients; ++k)
      coefficients[(band / n * kCoefficients + k) * n + band % n] =
          rows.values[band * kCoefficients + k];
}

Bank::Bank(const std::vector<Rows>& sequences) : width(sequences.front().width) {
  const int n = lanes();
  for (const Rows& sequence : sequences) lengths.push_back(sequence.count);
  std::vector<int> order(sequences.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return lengths[a] < lengths[b]; });
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i % n == 0) groups.emplace_back();
    groups.back().members.push_back(order[i]);
  }
  allocate();
  std::fill_n(values.get(), rows * row_size, 0.0f);
  for (const Group& group : groups)
    for (std::size_t lane = 0; lane < group.members.size(); ++lane) {
      const Rows& sequence = sequences[group.members[lane]];
      float* to = row(group.first_row) + lane;
      for (int i = 0; i < sequence.count * width; ++i) to[std::size_t(i) * n] = sequence.values[i];
    }
}

Bank::Bank(const Bank& like, int width, int extra)
    : width(width), lengths(like.lengths), groups(like.groups) {
  for (int& length : lengths) length += extra;
  allocate();
}

void Bank::allocate() {
  for (Group& group : groups) {
    group.first_row = rows;
    rows += group.rows = lengths[group.members.back()];
  }
  row_size = std::size_t(width) * lanes();
  values = make_buffer(rows * row_size);
}

void Bank::copy_sequence(int index, float* frames) const {
  for (const Group& group : groups)
    for (std::size_t lane = 0; lane < group.members.size(); ++lane)
      if (group.members[lane] == index)
        for (int i = 0; i < lengths[index] * width; ++i)
          frames[i] = row(group.first_row)[std::size_t(i) * lanes() + lane];
}

void band_powers(const Filters& filters, const float* samples, std::size_t frames, int hop,
                 float* state, float* powers) {
  [[maybe_unused]] const FlushSubnormals flush;
  ELIJA_DISPATCH(band_powers)(filters, samples, frames, hop, state, powers);
}

Bank cepstra(const Bank& powers, const Cepstra& recipe, const Room& room) {
  Bank features(powers, 2 * recipe.transform.count, room.tail_frames);
  ELIJA_DISPATCH(write_cepstra)(powers, recipe, room, features);
  return features;
}

void align(const Bank& bank, Rows query, const float* gaps, const Steps& steps, float* costs) {
  ELIJA_DISPATCH(align)(bank, query, gaps, steps, costs);
}

void connect(const Bank& bank, Rows query, const float* gaps, const Steps& steps, float entry,
             int keep, Ending* endings, float* reached) {
  ELIJA_DISPATCH(connect)(bank, query, gaps, steps, entry, keep, endings, reached);
}

}  // namespace elija
