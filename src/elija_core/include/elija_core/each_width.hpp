// Compiles one kernel source once for each vector width, and picks a width at run time.
//
//   #include <cmath>                      // every standard header first, at the base target
//   #define ELIJA_KERNEL "my_kernel.inl"
//   #include <elija_core/each_width.hpp>
//   ... ELIJA_DISPATCH(render)(arguments) ...
//
// The kernel sees kLanes, Floats and Mask, which are the compiler's own vector types, so the
// same text becomes SSE2, AVX2, AVX-512 or NEON with no library to install.
#include <cstdint>
#include <cstdlib>
#include <cstring>

#define ELIJA_VECTORS(lanes)                                                              \
  constexpr int kLanes = lanes;                                                           \
  typedef float Floats __attribute__((vector_size(4 * lanes)));                           \
  typedef std::int32_t Mask __attribute__((vector_size(4 * lanes)));                      \
  inline Floats splat(float value) { return value - Floats{}; }                           \
  inline Floats load(const float* from) {                                                 \
    Floats value;                                                                         \
    std::memcpy(&value, from, sizeof value);                                              \
    return value;                                                                         \
  }                                                                                       \
  inline void store(float* to, Floats value) { std::memcpy(to, &value, sizeof value); }   \
  inline Floats min(Floats a, Floats b) { return a < b ? a : b; }                         \
  inline Floats max(Floats a, Floats b) { return a > b ? a : b; }

namespace elija::lanes4 {
ELIJA_VECTORS(4)
#include ELIJA_KERNEL
}  // namespace elija::lanes4

#if defined(__x86_64__)

#define ELIJA_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define ELIJA_TARGET(features) \
  ELIJA_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define ELIJA_END_TARGET ELIJA_PRAGMA(clang attribute pop)
#else
#define ELIJA_TARGET(features) ELIJA_PRAGMA(GCC push_options) ELIJA_PRAGMA(GCC target(features))
#define ELIJA_END_TARGET ELIJA_PRAGMA(GCC pop_options)
#endif

ELIJA_TARGET("avx2,fma")
namespace elija::lanes8 {
ELIJA_VECTORS(8)
#include ELIJA_KERNEL
}  // namespace elija::lanes8
ELIJA_END_TARGET

ELIJA_TARGET("avx512f,avx512dq,avx512vl,avx512bw,avx2,fma")
namespace elija::lanes16 {
ELIJA_VECTORS(16)
#include ELIJA_KERNEL
}  // namespace elija::lanes16
ELIJA_END_TARGET

#define ELIJA_DISPATCH(name)                     \
  (elija::lanes() == 16  ? &elija::lanes16::name \
   : elija::lanes() == 8 ? &elija::lanes8::name  \
                         : &elija::lanes4::name)
#else
#define ELIJA_DISPATCH(name) (&elija::lanes4::name)
#endif

namespace elija {

// The floats in the widest vector that this CPU has. ELIJA_MAX_LANES (4, 8 or 16) caps it.
inline int lanes() {
#if defined(__x86_64__)
  static const int chosen = [] {
    const char* setting = std::getenv("ELIJA_MAX_LANES");
    const int cap = setting ? std::atoi(setting) : 16;
    if (cap >= 16 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw"))
      return 16;
    return cap >= 8 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? 8 : 4;
  }();
  return chosen;
#else
  return 4;
#endif
}

}  // namespace elija
