// What all kernels share. Matrices are row-major, with fewer than 2^31 values, and kernel.reference defines each result.
// Every launch is a one-dimensional grid of THREADS threads per block. Sums have a fixed order: there are no atomics.
#pragma once

constexpr int WARP = 32;
constexpr int WARPS = 8;
constexpr int THREADS = WARP * WARPS;  // as in Grid.java
constexpr unsigned ALL_LANES = 0xffffffffu;

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS) void

// Unsigned, because the last block may reach past 2^31.
__device__ inline unsigned threadInGrid() { return blockIdx.x * THREADS + threadIdx.x; }
__device__ inline int lane() { return threadIdx.x % WARP; }
__device__ inline int warpInBlock() { return threadIdx.x / WARP; }
__device__ inline int warpInGrid() { return blockIdx.x * WARPS + warpInBlock(); }
__device__ inline int stripsOf(int count) { return (count - 1) / WARP + 1; }
__device__ inline float infinity() { return __int_as_float(0x7f800000); }

// Butterfly reductions. All 32 lanes must call them, and all get the result.
__device__ inline float warpSum(float x) {
    for (int mask = WARP / 2; mask > 0; mask /= 2) x += __shfl_xor_sync(ALL_LANES, x, mask);
    return x;
}

__device__ inline float warpMax(float x) {
    for (int mask = WARP / 2; mask > 0; mask /= 2) x = fmaxf(x, __shfl_xor_sync(ALL_LANES, x, mask));
    return x;
}

// The sum over the block's warps, for each lane apart. Where a lane holds a column, loads are coalesced and this ends the sum.
__device__ inline double sumOverWarps(double x) {
    __shared__ double parts[WARPS][WARP];
    __syncthreads();  // an earlier call may still be reading
    parts[warpInBlock()][lane()] = x;
    __syncthreads();
    double total = 0;
    for (int warp = 0; warp < WARPS; warp++) total += parts[warp][lane()];
    return total;
}

// A row of a data set that is kept in blocks of perBlock rows.
__device__ inline const float* rowOf(const float* const* blocks, int perBlock, int columns, int row) {
    return blocks[row / perBlock] + row % perBlock * columns;
}
