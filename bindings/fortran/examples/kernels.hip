/* The examples' kernels. A tile has nx by ny (by nz) cells, and one more of halo on every side. */
#include "gangway_device.h"

#define AT(i, j) ((i) + (j) * (nx + 2))
#define THREAD   (int)(blockIdx.x * blockDim.x + threadIdx.x)

extern "C" __global__ void diffuse(double *next, const double *u, int nx, int ny)
{
    const int i = THREAD % nx + 1, j = THREAD / nx + 1;
    if (j > ny)
        return;
    const double around = u[AT(i - 1, j)] + u[AT(i + 1, j)] + u[AT(i, j - 1)] + u[AT(i, j + 1)];
    next[AT(i, j)] = 0.5 * u[AT(i, j)] + 0.125 * around;
}

extern "C" __global__ void column_peaks(double *peaks, const double *u, int nx, int ny)
{
    const int j = THREAD + 1;
    if (j > ny)
        return;
    for (int i = 1; i <= nx; i++)
        if (u[AT(i, j)] > peaks[j - 1])
            peaks[j - 1] = u[AT(i, j)];
}

/* Part 0 is the edge, the outermost cells, which neighbours need. Part 1 is the interior. */
extern "C" __global__ void diffuse3d(double *next, const double *u, int nx, int ny, int nz,
                                     double rate, int part)
{
    const int i = THREAD % nx + 1, j = THREAD / nx % ny + 1, k = THREAD / nx / ny + 1;
    const int interior = i > 1 && i < nx && j > 1 && j < ny && k > 1 && k < nz;
    if (k > nz || interior != part)
        return;
    const int row = nx + 2, plane = row * (ny + 2), at = i + j * row + k * plane;
    const double around =
        u[at - 1] + u[at + 1] + u[at - row] + u[at + row] + u[at - plane] + u[at + plane];
    next[at] = u[at] + rate * (around - 6 * u[at]);
}

/* One thread for each peer. */
extern "C" __global__ void spread_rank(gw_heap_context heap, int *slots)
{
    const int rank = gw::rank(heap);
    if (THREAD < gw::size(heap))
        gw::put(heap, &rank, &slots[rank], 1, THREAD);
}
