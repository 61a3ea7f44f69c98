// k-means. Distances are sums of squared differences, which do not cancel as |x|^2 - 2 x.c + |c|^2 does.
#include "pair_tile.cuh"

// A block per tile of out: [n, k].
KERNEL squaredDistances(const float* points, int n, const float* centres, int k, int width, float* out) {
    int top = blockIdx.x / stripsOf(k) * TILE, left = blockIdx.x % stripsOf(k) * TILE;
    float distances[CELLS];
    pairTile<SquaredGap>(points + top * width, n - top, centres + left * width, k - left, width, distances);
    for (int cell = 0; cell < CELLS; cell++) {
        int i = top + tileRow(cell), j = left + lane();
        if (i < n && j < k) out[i * k + j] = distances[cell];
    }
}

// A block per 32 points. Each lane keeps the best of the centres that it sees, and the warp then picks among its lanes.
KERNEL nearestCentre(const float* points, int n, const float* centres, int k, int width, int* nearest, float* out) {
    int top = blockIdx.x * TILE;
    float least[CELLS], distances[CELLS];
    int best[CELLS];
    for (int cell = 0; cell < CELLS; cell++) least[cell] = infinity(), best[cell] = k;
    for (int left = 0; left < k; left += TILE) {
        pairTile<SquaredGap>(points + top * width, n - top, centres + left * width, k - left, width, distances);
        int j = left + lane();
        for (int cell = 0; cell < CELLS; cell++) {
            // Centre 0 is always taken, so that a point of NaN has a label too.
            if (j == 0 || (j < k && distances[cell] < least[cell])) least[cell] = distances[cell], best[cell] = j;
        }
    }
    for (int cell = 0; cell < CELLS; cell++) {
        for (int mask = WARP / 2; mask > 0; mask /= 2) {
            float distance = __shfl_xor_sync(ALL_LANES, least[cell], mask);
            int j = __shfl_xor_sync(ALL_LANES, best[cell], mask);
            if (distance < least[cell] || (distance == least[cell] && j < best[cell])) least[cell] = distance, best[cell] = j;
        }
        int i = top + tileRow(cell);
        if (lane() == 0 && i < n) nearest[i] = best[cell], out[i] = least[cell];
    }
}

// A block per cluster and strip of 32 columns. A warp reads 32 labels at once, and then only the rows that are members.
KERNEL clusterMeans(const float* points, int n, int width, const int* labels, float* centres) {
    int cluster = blockIdx.x / stripsOf(width), column = blockIdx.x % stripsOf(width) * WARP + lane();
    double sum = 0;
    int count = 0;
    for (unsigned top = warpInBlock() * WARP; top < n; top += THREADS) {
        unsigned members = __ballot_sync(ALL_LANES, top + lane() < n && labels[top + lane()] == cluster);
        for (; members != 0; members &= members - 1, count++) {
            if (column < width) sum += points[(top + __ffs(members) - 1) * width + column];
        }
    }
    sum = sumOverWarps(sum);
    double size = sumOverWarps(count);
    if (warpInBlock() == 0 && column < width && size > 0) centres[cluster * width + column] = sum / size;
}
