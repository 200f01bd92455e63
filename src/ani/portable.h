// What lets one header serve host code, SIMD packs and device code.
#pragma once

#if defined(__CUDACC__) || defined(__HIPCC__)
#define ANI_INLINE __host__ __device__ __forceinline__
#else
#define ANI_INLINE inline __attribute__((always_inline))
#endif
