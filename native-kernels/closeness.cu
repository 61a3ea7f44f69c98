// Minibatch discrimination. x is [n, groups * width]; a warp takes one output, and its lanes stride over the other rows.
#include "common.cuh"

// exp(-|a - b|_1).
__device__ inline float pairCloseness(const float* a, const float* b, int width) {
    float distance = 0;
    for (int c = 0; c < width; c++) distance += fabsf(a[c] - b[c]);
    return expf(-distance);
}

KERNEL closeness(const float* x, int n, int groups, int width, float* out) {
    if (warpInGrid() >= n * groups) return;
    int i = warpInGrid() / groups, group = warpInGrid() % groups;
    float sum = 0;
    for (int j = lane(); j < n; j += WARP) {
        if (j != i) sum += pairCloseness(x + (i * groups + group) * width, x + (j * groups + group) * width, width);
    }
    sum = warpSum(sum);
    if (lane() == 0) out[warpInGrid()] = sum;
}

KERNEL closenessGradient(const float* x, const float* upstream, int n, int groups, int width, float* out) {
    if (warpInGrid() >= n * groups * width) return;
    int i = warpInGrid() / width / groups, group = warpInGrid() / width % groups, c = warpInGrid() % width;
    const float* own = x + (i * groups + group) * width;
    float sum = 0;
    for (int j = lane(); j < n; j += WARP) {
        const float* other = x + (j * groups + group) * width;
        float weight = upstream[i * groups + group] + upstream[j * groups + group];  // the pair counts in both rows
        sum -= weight * pairCloseness(own, other, width) * ((own[c] > other[c]) - (own[c] < other[c]));
    }
    sum = warpSum(sum);
    if (lane() == 0) out[warpInGrid()] = sum;
}
