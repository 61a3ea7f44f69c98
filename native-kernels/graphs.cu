// Neighbour graphs.
#include "common.cuh"

// SparseRows.java times x. A thread per value of out: a warp reads the same entry, and neighbouring values of a row of x.
KERNEL sparseProduct(const int* starts, const int* columns, const float* values, const float* x, int size, int width, float* out) {
    unsigned i = threadInGrid();
    if (i >= size) return;
    float sum = 0;
    for (int entry = starts[i / width]; entry < starts[i / width + 1]; entry++) {
        sum = fmaf(values[entry], x[columns[entry] * width + i % width], sum);
    }
    out[i] = sum;
}

__device__ inline bool comesBefore(float a, int aColumn, float b, int bColumn) { return a > b || (a == b && aColumn < bColumn); }

// A warp per row. Each pass finds the first of the values that come after the last one found.
KERNEL largest(const float* x, int rows, int width, int count, int* columns, float* out) {
    if (warpInGrid() >= rows) return;
    float last = infinity();
    int lastColumn = -1;
    for (int rank = 0; rank < count; rank++) {
        float best = -infinity();
        int column = width - 1;
        for (int j = lane(); j < width; j += WARP) {
            float value = x[warpInGrid() * width + j];
            if (comesBefore(last, lastColumn, value, j) && comesBefore(value, j, best, column)) best = value, column = j;
        }
        for (int mask = WARP / 2; mask > 0; mask /= 2) {
            float value = __shfl_xor_sync(ALL_LANES, best, mask);
            int j = __shfl_xor_sync(ALL_LANES, column, mask);
            if (comesBefore(value, j, best, column)) best = value, column = j;
        }
        if (lane() == 0) out[warpInGrid() * count + rank] = best, columns[warpInGrid() * count + rank] = column;
        last = best, lastColumn = column;
    }
}
