/*
 * An allreduce from inside a kernel, hidden behind computation. The ranks of a node take square
 * roots by iteration. While each launch computes a step, one of its workgroups finds the error of
 * the step before over all ranks, so no launch is spent on that. The kernel is in overlap.hip.
 *
 *     test/launch --sim -n 4 build/examples/c/overlap
 */
#include "check.h"
#include "launch.h"

enum { COUNT = 1000, THREADS = 64 };

static const char source[] = {
#include "overlap_source.inc"
};

static double *on_device(const double *values, int64_t count)
{
    void *copy;
    check(gw_malloc(GW_MEMORY_DEVICE, count * (int64_t)sizeof *values, &copy));
    check(gw_copy(copy, values, count * (int64_t)sizeof *values, NULL));
    return copy;
}

int main(void)
{
    check(gw_device_select(GW_DEVICE_AUTO));
    check(gw_init(NULL));

    /* The allreduce has its own scratch in the heap, so this one needs no room for allocations. */
    gw_comm node;
    gw_heap heap;
    gw_heap_context context = {.size = sizeof context};
    check(gw_comm_split_node(GW_COMM_WORLD, 0, &node));
    check(gw_heap_create(node, GW_MEMORY_DEVICE, 0, &heap));
    check(gw_heap_get_context(heap, &context));

    double values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = context.rank * COUNT + i + 1;
    double error = 1;
    double *squares = on_device(values, COUNT);
    double *roots = on_device(values, COUNT);
    double *errors[2] = {on_device(values, COUNT), on_device(values, COUNT)};
    double *total_error = on_device(&error, 1);

    /* The sum has the same bits on every rank, so all of them stop after the same step. */
    int count = COUNT;
    int blocks = 1 + (COUNT + THREADS - 1) / THREADS;
    for (int step = 0; error > 1e-9; step++) {
        launch_kernel(source, "newton", blocks, THREADS,
                      (void *[]){&context, &roots, &squares, &errors[(step + 1) % 2],
                                 &errors[step % 2], &count, &total_error},
                      NULL);
        check(gw_copy(&error, total_error, sizeof error, NULL));
        if (context.rank == 0 && step > 0)
            printf("error after step %d: %.6e\n", step, error);
    }

    double root;
    check(gw_copy(&root, roots + COUNT - 1, sizeof root, NULL));
    printf("the root of %.0f is %.12f\n", values[COUNT - 1], root);

    double *arrays[] = {squares, roots, errors[0], errors[1], total_error};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        check(gw_free(GW_MEMORY_DEVICE, arrays[i]));
    check(gw_release(heap));
    check(gw_release(node));
    check(gw_finalize());
    return 0;
}
