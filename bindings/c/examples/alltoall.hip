#include "gangway_device.h"

/* Run by one workgroup. `table` is in the heap, and has an entry for each rank. */
extern "C" __global__ void announce(gw_heap_context heap, int *table)
{
    const int rank = gw::rank(heap);
    for (int peer = threadIdx.x; peer < gw::size(heap); peer += blockDim.x)
        gw::put(heap, &rank, table + rank, 1, peer);

    /* From here on this rank's table is complete, and the kernel could go on to use it. */
    gw::group::barrier(heap);
}
