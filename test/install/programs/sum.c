/* Sums every other element of a device array over the ranks. */
#include <gangway.h>
#include <stdio.h>

static void check(gw_status status)
{
    if (status != GW_OK) {
        fprintf(stderr, "%s\n", gw_error_message());
        gw_abort(GW_COMM_WORLD, 1);
    }
}

int main(void)
{
    int32_t values[] = {1, 2, 3, 4};
    void *array;
    gw_view view;
    char kernels[32];
    check(gw_init(NULL));
    check(gw_malloc(GW_MEMORY_DEVICE, sizeof values, &array));
    check(gw_copy(array, values, sizeof values, GW_STREAM_ALL));
    check(gw_view_dense(array, GW_I32, 1, (int64_t[]){4}, &view));
    check(gw_view_slice(&view, 0, 0, 2, 2));
    check(gw_allreduce(&view, &view, GW_SUM, GW_COMM_WORLD, GW_STREAM_ALL));
    check(gw_copy(values, array, sizeof values, GW_STREAM_ALL));
    check(gw_query("device.kernels", sizeof kernels, kernels));
    printf("result: %d %d %d %d\nkernels: %s\n", values[0], values[1], values[2], values[3],
           kernels);
    check(gw_finalize());
}
