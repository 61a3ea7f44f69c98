// Features.java: rows of a data set, z-scored as they are read.
#include "common.cuh"

__device__ inline float zScore(float x, int root, float mean, float scale) {
    return x != x ? 0 : ((root ? copysignf(sqrtf(fabsf(x)), x) : x) - mean) * scale;
}

// A thread per value of out, which takes the rows named from rows[first] on.
KERNEL standardize(const float* const* blocks, int perBlock, const int* rows, int root, const float* mean,
                   const float* scale, int columns, int first, int size, float* out) {
    unsigned i = threadInGrid();
    if (i >= size) return;
    int j = i % columns;
    out[i] = zScore(rowOf(blocks, perBlock, columns, rows[first + i / columns])[j], root, mean[j], scale[j]);
}

// A block per group and strip of 32 columns.
KERNEL groupMeans(const float* const* blocks, int perBlock, const int* rows, int root, const float* mean,
                  const float* scale, int columns, const int* starts, float* out) {
    int group = blockIdx.x / stripsOf(columns), j = blockIdx.x % stripsOf(columns) * WARP + lane();
    int first = starts[group], count = starts[group + 1] - first;
    double sum = 0;
    for (int i = warpInBlock(); i < count && j < columns; i += WARPS) {
        sum += zScore(rowOf(blocks, perBlock, columns, rows[first + i])[j], root, mean[j], scale[j]);
    }
    sum = sumOverWarps(sum);
    if (warpInBlock() == 0 && j < columns) out[group * columns + j] = count == 0 ? 0 : sum / count;
}
