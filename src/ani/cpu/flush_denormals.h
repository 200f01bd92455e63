#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace ani::cpu {

// The tails of Gaussians are denormal, which costs x86 a hundred cycles an operation. This flushes them
// to zero on the current thread, and restores the caller's mode at the end of the scope.
class FlushDenormals {
 public:
#ifdef __x86_64__
  FlushDenormals() { _mm_setcsr(saved_ | flush_results | flush_inputs | mask_exceptions); }
  ~FlushDenormals() { _mm_setcsr(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  static constexpr unsigned flush_results = 0x8000;
  static constexpr unsigned flush_inputs = 0x0040;
  static constexpr unsigned mask_exceptions = 0x1f80;  // unused lanes may overflow
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace ani::cpu
