// Compiled once for each vector width; see each_width.hpp.

// An array of vectors.
struct Vectors {
  explicit Vectors(std::size_t count, float value = 0) : floats(make_buffer(count * kLanes)) {
    std::fill_n(floats.get(), count * kLanes, value);
  }
  float* at(std::size_t index) { return floats.get() + index * kLanes; }
  Floats get(std::size_t index) { return load(at(index)); }
  void set(std::size_t index, Floats value) { store(at(index), value); }
  Buffer floats;
};

inline Floats root(Floats x) {
  float each[kLanes];
  store(each, x);
  for (float& value : each) value = __builtin_sqrtf(value);
  return load(each);
}

#include "cepstra.inl"
#include "dtw.inl"
#include "filters.inl"
