// Elementary functions on every lane at once.

inline Floats root(Floats x) {
  Floats result;
  for (int lane = 0; lane < kLanes; ++lane) result[lane] = __builtin_sqrtf(x[lane]);
  return result;
}

inline Floats at_least(Floats x, float low) { return max(x, splat(low)); }
inline Floats clamp(Floats x, float low, float high) { return min(at_least(x, low), splat(high)); }
inline Floats magnitude(Floats x) { return max(x, -x); }

// 0 at `from`, 1 at `to`, and an S-curve between them.
inline Floats ramp(Floats x, float from, float to) {
  const Floats t = clamp((x - from) * (1 / (to - from)), 0, 1);
  return t * t * (3 - 2 * t);
}

// For positive x, by the series of atanh on the mantissa.
inline Floats log_2(Floats x) {
  const Mask exponent = ((Mask)x - 0x3f3504f3) >> 23;  // leaves a mantissa of 0.707 to 1.414
  const Floats mantissa = (Floats)((Mask)x - exponent * (1 << 23));
  const Floats z = (mantissa - 1) / (mantissa + 1), zz = z * z;
  return __builtin_convertvector(exponent, Floats) +
         z * (2.88539008f + zz * (0.96179669f + zz * (0.57707802f + zz * 0.41219858f)));
}

// For x within +-126, by the series of exp on the fraction.
inline Floats exp_2(Floats x) {
  const Mask whole = __builtin_convertvector(x + 127.5f, Mask);
  const Floats y = (x - __builtin_convertvector(whole - 127, Floats)) * 0.69314718f;
  const Floats series =
      1 + y * (1 + y * (0.5f + y * (1 / 6.f + y * (1 / 24.f + y * (1 / 120.f + y * (1 / 720.f))))));
  return series * (Floats)(whole << 23);
}

// Uniform in -1 to 1 (xorshift). All lanes share it, so a sound can't depend on its lane.
struct WhiteNoise {
  std::uint32_t state = 2463534242u;

  float next() {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return static_cast<std::int32_t>(state) * 0x1p-31f;
  }
};
