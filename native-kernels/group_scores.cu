// The assignment matrices of DMCA's Eq. 4, max(0, x[i] . y[j]), for all groups in one launch.
// Groups differ in size, so the host numbers their tiles in one run, and each block looks up whose tile it is.
#include "pair_tile.cuh"

// The last group whose first tile is not after this one. A group with no tiles shares its number with the next.
__device__ inline int groupOfTile(const int* firstTile, int groups, int tile) {
    int low = 0, high = groups - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (firstTile[middle] <= tile) low = middle;
        else high = middle - 1;
    }
    return low;
}

// Group g has the rows from starts[g] up to starts[g + 1], and its matrix begins at out[firstScore[g]].
KERNEL groupScores(const float* x, const int* xStarts, const float* y, const int* yStarts, int width,
                   const int* firstTile, const int* firstScore, int groups, float* out) {
    int g = groupOfTile(firstTile, groups, blockIdx.x);
    int rows = xStarts[g + 1] - xStarts[g], columns = yStarts[g + 1] - yStarts[g];
    int tile = blockIdx.x - firstTile[g];
    int top = tile / stripsOf(columns) * TILE, left = tile % stripsOf(columns) * TILE;

    float dots[CELLS];
    pairTile<Dot>(x + (xStarts[g] + top) * width, rows - top, y + (yStarts[g] + left) * width, columns - left, width, dots);

    int j = left + lane();
    for (int cell = 0; cell < CELLS; cell++) {
        int i = top + tileRow(cell);
        if (i < rows && j < columns) out[firstScore[g] + i * columns + j] = dots[cell] < 0 ? 0 : dots[cell];
    }
}
