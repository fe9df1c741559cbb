/* The row c/FAMILY/ARGUMENT is measured by one of these. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#define FAMILIES(X)                                                                                \
    X("small-sendrecv", small_sendrecv)                                                            \
    X("layer", layer)                                                                              \
    X("barrier", barrier)                                                                          \
    X("small-min", small_min)                                                                      \
    X("small-iallreduce", small_iallreduce)                                                        \
    X("small-allreduce", small_allreduce)                                                          \
    X("small-requests", small_requests)                                                            \
    X("contiguous", contiguous)                                                                    \
    X("guard", guard)                                                                              \
    X("strided", strided)                                                                          \
    X("face", face)                                                                                \
    X("halo-update", halo_update)                                                                  \
    X("halo-update-swapped", halo_update_swapped)                                                  \
    X("halo-step", halo_step)                                                                      \
    X("halo", halo)                                                                                \
    X("allreduce", allreduce)                                                                      \
    X("heap-allreduce", heap_allreduce)                                                            \
    X("f16", f16)                                                                                  \
    X("bf16", bf16)                                                                                \
    X("buffers", buffers)                                                                          \
    X("requests", requests)                                                                        \
    X("transpose", transpose)                                                                      \
    X("gather-scatter", gather_scatter)                                                            \
    X("pencils", pencils)                                                                          \
    X("protocol", protocol)

#define X(name, function) void row_##function(const char *argument);
FAMILIES(X)
#undef X

#endif
