// A filter bank with one band a lane, which never stores the filtered sound.

inline void band_powers(const Filters& filters, const float* samples, std::size_t frames, int hop,
                        float* state, float* powers) {
  constexpr int kSections = Filters::kSections;
  for (int band = 0; band < filters.bands; band += kLanes) {
    const float* from = filters.coefficients.data() + band * Filters::kCoefficients;
    float* saved = state + band * Filters::kStates;
    const Floats gain = load(from);
    Floats b[kSections], a1[kSections], a2[kSections], y1[kSections], y2[kSections];
    for (int k = 0; k < kSections; ++k) {
      b[k] = load(from + (1 + 3 * k) * kLanes);
      a1[k] = load(from + (2 + 3 * k) * kLanes);
      a2[k] = load(from + (3 + 3 * k) * kLanes);
      y1[k] = load(saved + (2 + 2 * k) * kLanes);
      y2[k] = load(saved + (3 + 2 * k) * kLanes);
    }
    Floats last_sample = load(saved), rising = load(saved + kLanes);
    const float* sample = samples;
    for (std::size_t frame = 0; frame < frames; ++frame) {
      // A sum of running sums weights a hop by a falling ramp; the rest of it is the rising one.
      Floats sum{}, falling{};
      for (int i = 0; i < hop; ++i) {
        Floats x = splat(*sample++), x1 = last_sample;
        last_sample = x;
        for (int k = 0; k < kSections; ++k) {
          x = x + b[k] * x1 - a2[k] * y2[k] - a1[k] * y1[k];
          x1 = y2[k] = y1[k];
          y1[k] = x;
        }
        x *= gain;
        sum += x * x;
        falling += sum;
      }
      falling /= float(hop);
      const Floats power = (rising + falling) / float(hop);
      rising = max(sum - falling, Floats{});
      std::memcpy(powers + frame * filters.bands + band, &power,
                  sizeof(float) * std::min(kLanes, filters.bands - band));
    }
    store(saved, last_sample);
    store(saved + kLanes, rising);
    for (int k = 0; k < kSections; ++k) {
      store(saved + (2 + 2 * k) * kLanes, y1[k]);
      store(saved + (3 + 2 * k) * kLanes, y2[k]);
    }
  }
}
