// The Student-t assignment, its target and their KL divergence (GPVTF Eq. 2 to 4), from squared distances d: [n, k].
// A warp takes a row. Its lanes stride over the k clusters, so loads are coalesced and each sum is a warp reduction.
#include "common.cuh"

// log of (1 + d / gamma)^(-(gamma + 1) / 2). Logarithms keep a large gamma from underflowing.
__device__ inline float logit(float d, float gamma) { return -(gamma + 1) / 2 * log1pf(d / gamma); }

// The log of the row's normaliser, so that log q = logit - this.
__device__ inline float logNormaliser(const float* d, int k, float gamma) {
    float largest = -infinity();
    for (int j = lane(); j < k; j += WARP) largest = fmaxf(largest, logit(d[j], gamma));
    largest = warpMax(largest);
    float sum = 0;
    for (int j = lane(); j < k; j += WARP) sum += expf(logit(d[j], gamma) - largest);
    return largest + logf(warpSum(sum));
}

// Eq. 2. q may be d: a lane overwrites only what it alone reads.
KERNEL studentT(const float* d, int n, int k, float gamma, float* q) {
    if (warpInGrid() >= n) return;
    int at = warpInGrid() * k;
    float normaliser = logNormaliser(d + at, k, gamma);
    for (int j = lane(); j < k; j += WARP) q[at + j] = expf(logit(d[at + j], gamma) - normaliser);
}

__device__ inline float sharpened(float q, float frequency) { return q == 0 ? 0 : q * q / frequency; }

// Eq. 3, where frequency holds the column sums of q. p may be q.
KERNEL targetDistribution(const float* q, const float* frequency, int n, int k, float* p) {
    if (warpInGrid() >= n) return;
    int at = warpInGrid() * k;
    float sum = 0;
    for (int j = lane(); j < k; j += WARP) sum += sharpened(q[at + j], frequency[j]);
    sum = warpSum(sum);
    for (int j = lane(); j < k; j += WARP) p[at + j] = sharpened(q[at + j], frequency[j]) / sum;
}

// A row's part of Eq. 4: the sum of p (log p - log q), with 0 log 0 = 0. q is never stored.
KERNEL studentTKl(const float* d, const float* p, int n, int k, float gamma, float* out) {
    if (warpInGrid() >= n) return;
    int at = warpInGrid() * k;
    float normaliser = logNormaliser(d + at, k, gamma);
    float sum = 0;
    for (int j = lane(); j < k; j += WARP) {
        float target = p[at + j];
        if (target != 0) sum += target * (logf(target) - (logit(d[at + j], gamma) - normaliser));
    }
    sum = warpSum(sum);
    if (lane() == 0) out[warpInGrid()] = sum;
}

// dKL/dd = (gamma + 1) / (2 (gamma + d)) (p - q mass), where mass is the row's sum of p: 1, or 0 for a row with no target.
KERNEL studentTKlGradient(const float* d, const float* p, const float* upstream, int n, int k, float gamma, float* out) {
    if (warpInGrid() >= n) return;
    int at = warpInGrid() * k;
    float normaliser = logNormaliser(d + at, k, gamma);
    float mass = 0;
    for (int j = lane(); j < k; j += WARP) mass += p[at + j];
    mass = warpSum(mass);
    float factor = upstream[warpInGrid()] * (gamma + 1) / 2;
    for (int j = lane(); j < k; j += WARP) {
        float q = expf(logit(d[at + j], gamma) - normaliser);
        out[at + j] = factor / (gamma + d[at + j]) * (p[at + j] - q * mass);
    }
}
