#include "gangway_device.h"

#define THREADS 64

/*
 * One step of Newton's method for the square roots of `squares`. Workgroup 0 takes no part in it:
 * meanwhile it sums, over all ranks, the errors that the step before left in `last_errors`.
 * No workgroup waits for another, so they may run in any order.
 */
extern "C" __global__ void __launch_bounds__(THREADS)
    newton(gw_heap_context heap, double *roots, const double *squares, double *errors,
           const double *last_errors, int count, double *total_error)
{
    if (blockIdx.x > 0) {
        const int i = (blockIdx.x - 1) * THREADS + threadIdx.x;
        if (i < count) {
            roots[i] = (roots[i] + squares[i] / roots[i]) / 2;
            errors[i] = fabs(roots[i] * roots[i] / squares[i] - 1);
        }
        return;
    }

    __shared__ double sums[THREADS];
    double own = 0;
    for (int i = threadIdx.x; i < count; i += THREADS)
        own += last_errors[i];
    sums[threadIdx.x] = own;

    gw::group::allreduce(heap, sums, sums, THREADS, gw::sum());

    if (threadIdx.x == 0) {
        for (int i = 1; i < THREADS; i++)
            sums[0] += sums[i];
        *total_error = sums[0];
    }
}
