// libcusolver, with LAPACK's conventions. Matrices are column-major. None of it may be captured.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "stand_in.h"

struct Handle {
    Stream* stream = nullptr;
};

template <typename T>
static bool holds(const T* x, long count) {
    return onDevice(x, count * sizeof(T));
}

// x -= tau v (v . x) on rows j to m - 1, where v[j] = 1 is implied.
static void reflect(const float* v, double tau, int j, int m, float* x) {
    double along = x[j];
    for (int i = j + 1; i < m; i++) along += (double) v[i] * x[i];
    x[j] -= tau * along;
    for (int i = j + 1; i < m; i++) x[i] -= tau * along * v[i];
}

// Cyclic Jacobi rotations. They leave the values on a's diagonal, and return the vectors as columns.
static std::vector<double> diagonalize(std::vector<double>& a, int n) {
    std::vector<double> v(n * n);
    for (int i = 0; i < n; i++) v[i * n + i] = 1;
    double negligible = 1e-17 * std::sqrt(std::inner_product(a.begin(), a.end(), a.begin(), 0.0));
    for (bool turned = true; turned;) {
        turned = false;
        for (int p = 0; p < n; p++) {
            for (int q = p + 1; q < n; q++) {
                if (!(std::abs(a[p * n + q]) > negligible)) continue;
                turned = true;
                double angle = std::atan(2 * a[p * n + q] / (a[q * n + q] - a[p * n + p])) / 2;
                auto turn = [c = std::cos(angle), s = std::sin(angle)](double& x, double& y) {
                    double first = c * x - s * y;
                    y = s * x + c * y, x = first;
                };
                for (int i = 0; i < n; i++) turn(a[p * n + i], a[q * n + i]), turn(v[p * n + i], v[q * n + i]);
                for (int i = 0; i < n; i++) turn(a[i * n + p], a[i * n + q]);
                a[p * n + q] = a[q * n + p] = 0;
            }
        }
    }
    return v;
}

extern "C" {
int cusolverDnCreate(Handle** handle) { return REQUIRE(hasContext()), *handle = new Handle, 0; }
int cusolverDnDestroy(Handle* handle) { return REQUIRE(hasContext()), delete handle, 0; }
int cusolverDnSetStream(Handle* handle, Stream* stream) { return handle->stream = stream, 0; }

// The sizes differ, so that a workspace meant for one routine is refused by the other.
int cusolverDnSgeqrf_bufferSize(Handle*, int m, int n, float*, int lda, int* size) { return REQUIRE(lda >= m), *size = 3 * n, 0; }
int cusolverDnSorgqr_bufferSize(Handle*, int m, int, int, float*, int lda, float*, int* size) { return REQUIRE(lda >= m), *size = m, 0; }
int cusolverDnDsyevd_bufferSize(Handle*, int, int, int n, double*, int lda, double*, int* size) { return REQUIRE(lda >= n), *size = n * n, 0; }

int cusolverDnSgeqrf(Handle* handle, int m, int n, float* a, int lda, float* tau, float* work, int size, int* info) {
    REQUIRE(!capturing() && m >= n && lda >= m && holds(a, (long) lda * n) && holds(tau, n));
    REQUIRE(size >= 3 * n && holds(work, size) && holds(info, 1));
    enqueue(handle->stream, [=] {
        for (long j = 0; j < n; j++) {
            float* v = a + j * lda;
            double below = 0;
            for (int i = j + 1; i < m; i++) below += (double) v[i] * v[i];
            tau[j] = 0;
            if (below == 0) continue;
            double diagonal = -std::copysign(std::sqrt(below + (double) v[j] * v[j]), v[j]);
            tau[j] = (diagonal - v[j]) / diagonal;
            for (int i = j + 1; i < m; i++) v[i] /= v[j] - diagonal;
            v[j] = diagonal;
            for (long other = j + 1; other < n; other++) reflect(v, tau[j], j, m, a + other * lda);
        }
        *info = 0;
    });
    return 0;
}

int cusolverDnSorgqr(Handle* handle, int m, int n, int k, float* a, int lda, float* tau, float* work, int size, int* info) {
    REQUIRE(!capturing() && m >= n && n >= k && lda >= m && holds(a, (long) lda * n) && holds(tau, k));
    REQUIRE(size >= m && holds(work, size) && holds(info, 1));
    enqueue(handle->stream, [=] {
        std::vector<float> reflectors(a, a + (long) lda * n);
        for (long column = 0; column < n; column++) {
            for (int i = 0; i < m; i++) a[column * lda + i] = i == column;
            for (long j = k - 1; j >= 0; j--) reflect(&reflectors[j * lda], tau[j], j, m, a + column * lda);
        }
        *info = 0;
    });
    return 0;
}

int cusolverDnDsyevd(Handle* handle, int job, int half, int n, double* a, int lda, double* w, double* work, int size, int* info) {
    constexpr int WITH_VECTORS = 1, LOWER = 0;
    REQUIRE(!capturing() && job == WITH_VECTORS && half == LOWER && lda >= n && holds(a, lda * n) && holds(w, n));
    REQUIRE(size >= n * n && holds(work, size) && holds(info, 1));
    enqueue(handle->stream, [=] {
        std::vector<double> whole(n * n);
        for (int i = 0; i < n * n; i++) whole[i] = a[std::min(i / n, i % n) * lda + std::max(i / n, i % n)];
        std::vector<double> vectors = diagonalize(whole, n);
        std::vector<int> order(n);
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(), [&](int i, int j) { return whole[i * n + i] < whole[j * n + j]; });
        for (int j = 0; j < n; j++) {
            w[j] = whole[order[j] * (n + 1)];
            std::copy_n(&vectors[order[j] * n], n, a + j * lda);
        }
        *info = 0;
    });
    return 0;
}
}
