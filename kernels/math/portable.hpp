// What lets one source compile for every instruction set, for the GPU and for the emulated GPU.
#pragma once

// Each target's copy of the arithmetic lives in its own namespace, or the linker could pick an AVX-512 copy of an
// inline function for a CPU without it.
#ifndef FW_TARGET
#define FW_TARGET host
#endif

#ifdef __CUDACC__
#define FW_INLINE __host__ __device__ __forceinline__
#define FW_INLINE_LAMBDA
#define FW_UNROLL _Pragma("unroll")
#else
#define FW_INLINE inline __attribute__((always_inline))
#define FW_INLINE_LAMBDA __attribute__((always_inline))
#define FW_UNROLL _Pragma("GCC unroll 16")
#endif

// For routines that are too large to force inline on the CPU.
#ifdef __CUDACC__
#define FW_ROUTINE FW_INLINE
#else
#define FW_ROUTINE inline
#endif
