// The synthesiser without Python, for another processor: an anatomy and one score in, samples out.
#include <cstdio>

#include "synthesiser.hpp"

template <class T>
void take(T* to, std::size_t count) {
  if (std::fread(to, sizeof(T), count, stdin) != count) std::exit(1);
}

int main() {
  elija::Anatomy body;
  struct {
    std::int32_t rows, channels, frames;
  } size;
  take(&body, 1);
  take(&size, 1);
  std::vector<elija::Move> moves(size.rows * size.channels);
  take(moves.data(), moves.size());
  std::vector<float> samples(size.frames * elija::kSamplesPerFrame), unread(samples.size());
  const elija::Job job{moves.data(),   size.rows,     size.frames,
                       samples.data(), unread.data(), unread.data()};
  elija::perform(body, {job}, size.channels);
  std::fwrite(samples.data(), sizeof(float), samples.size(), stdout);
}
