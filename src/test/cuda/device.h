// The part of CUDA C++ that the kernels use, for a host compiler. Blocks run one after another, so shared memory is static.
#pragma once
#include <math.h>

#include <cstdint>
#include <cstring>

#define __global__
#define __device__
#define __shared__ static
#define __launch_bounds__(threads)

struct Place {
    unsigned x;
};
extern Place threadIdx, blockIdx;

void __syncthreads();

// Offers a word to the warp, and gives the words of all 32 lanes.
const uint32_t* exchange(unsigned lanes, uint32_t word);

template <typename To, typename From>
To sameBits(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <typename T>
T __shfl_xor_sync(unsigned lanes, T value, int mask) {
    unsigned other = threadIdx.x % 32 ^ mask;
    return sameBits<T>(exchange(lanes, sameBits<uint32_t>(value))[other]);
}

inline unsigned __ballot_sync(unsigned lanes, bool vote) {
    const uint32_t* votes = exchange(lanes, vote);
    unsigned bits = 0;
    for (int lane = 0; lane < 32; lane++) bits |= votes[lane] << lane;
    return bits;
}

inline int __ffs(int x) { return __builtin_ffs(x); }
inline float __int_as_float(int x) { return sameBits<float>(x); }
