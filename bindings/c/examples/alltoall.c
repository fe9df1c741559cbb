/*
 * An all-to-all from inside a kernel: each rank puts its number at its own index in the table of
 * every rank on its node. The kernel is in alltoall.hip.
 *
 *     test/launch --sim -n 4 build/examples/c/alltoall
 */
#include <stdlib.h>

#include "check.h"
#include "launch.h"

static const char source[] = {
#include "alltoall_source.inc"
};

int main(void)
{
    check(gw_device_select(GW_DEVICE_AUTO));
    check(gw_init(NULL));

    gw_comm node;
    int32_t ranks;
    check(gw_comm_split_node(GW_COMM_WORLD, 0, &node));
    check(gw_comm_size(node, &ranks));

    const int64_t bytes = ranks * (int64_t)sizeof(int);
    gw_heap heap;
    gw_buffer buffer;
    void *table;
    gw_heap_context context = {.size = sizeof context};
    check(gw_heap_create(node, GW_MEMORY_DEVICE, bytes, &heap));
    check(gw_heap_allocate(heap, bytes, &table, &buffer));
    check(gw_heap_get_context(heap, &context));

    launch_kernel(source, "announce", 1, 64, (void *[]){&context, &table}, NULL);

    int *seen = malloc((size_t)bytes);
    check(gw_copy(seen, table, bytes, NULL));
    printf("rank %d has", context.rank);
    for (int rank = 0; rank < ranks; rank++)
        printf(" %d", seen[rank]);
    printf("\n");
    free(seen);

    check(gw_release(buffer));
    check(gw_release(heap));
    check(gw_release(node));
    check(gw_finalize());
    return 0;
}
