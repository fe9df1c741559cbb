/* Launches kernels.hip for the examples. A real solver would use hipcc, OpenMP or OpenACC. */
#include <gangway.h>

#include "launch.h"

static const char source[] = {
#include "examples_source.inc"
};

static void launch(const char *name, int threads, void **arguments, void *stream)
{
    enum { BLOCK = 256 };
    launch_kernel(source, name, (threads + BLOCK - 1) / BLOCK, BLOCK, arguments, stream);
}

void launch_diffuse(double *next, const double *field, int nx, int ny, void *stream)
{
    launch("diffuse", nx * ny, (void *[]){&next, &field, &nx, &ny}, stream);
}

void launch_column_peaks(double *peaks, const double *field, int nx, int ny, void *stream)
{
    launch("column_peaks", ny, (void *[]){&peaks, &field, &nx, &ny}, stream);
}

void launch_diffuse3d(double *next, const double *field, int n[3], double rate, int part,
                      void *stream)
{
    launch("diffuse3d", n[0] * n[1] * n[2],
           (void *[]){&next, &field, &n[0], &n[1], &n[2], &rate, &part}, stream);
}

void launch_spread_rank(gw_heap_context context, int *slots, void *stream)
{
    launch("spread_rank", context.ranks, (void *[]){&context, &slots}, stream);
}
