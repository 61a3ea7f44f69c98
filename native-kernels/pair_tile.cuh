// A block compares 32 rows of x with 32 rows of y, through shared memory, so that each value is loaded once per tile.
// A thread gets CELLS results: for the row lane() of y, and the rows tileRow(0 ... CELLS - 1) of x.
#pragma once
#include "common.cuh"

constexpr int TILE = WARP;
constexpr int CELLS = TILE / WARPS;

__device__ inline int tileRow(int cell) { return warpInBlock() + cell * WARPS; }

struct Dot {
    __device__ static float add(float sum, float x, float y) { return fmaf(x, y, sum); }
};

struct SquaredGap {
    __device__ static float add(float sum, float x, float y) { return fmaf(x - y, x - y, sum); }
};

// x and y point at the tile's first rows; xRows and yRows count those that are left. The whole block must call it.
template <typename Term>
__device__ inline void pairTile(const float* x, int xRows, const float* y, int yRows, int width, float (&sums)[CELLS]) {
    // The spare column puts the rows of ys in different banks. All lanes read the same value of xs, which is a broadcast.
    __shared__ float xs[TILE][TILE], ys[TILE][TILE + 1];
    for (int cell = 0; cell < CELLS; cell++) sums[cell] = 0;
    for (int from = 0; from < width; from += TILE) {
        // A warp loads 32 neighbouring values of a row. Zeros pad the edges, and add nothing to either kind of sum.
        int column = from + lane();
        for (int cell = 0; cell < CELLS; cell++) {
            int row = tileRow(cell);
            xs[row][lane()] = row < xRows && column < width ? x[row * width + column] : 0;
            ys[row][lane()] = row < yRows && column < width ? y[row * width + column] : 0;
        }
        __syncthreads();
        for (int c = 0; c < TILE; c++) {
            float other = ys[lane()][c];
            for (int cell = 0; cell < CELLS; cell++) sums[cell] = Term::add(sums[cell], xs[tileRow(cell)][c], other);
        }
        __syncthreads();
    }
}
