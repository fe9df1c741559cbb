/* A collective of i32 whose result is known, for tests of how it is carried out. */
#ifndef TEST_SAMPLE_H
#define TEST_SAMPLE_H

#include "unit.h"

typedef enum sample_kind {
    A_BCAST, /* from the last rank */
    AN_ALLGATHER,
    AN_ALLTOALL,
    A_REDUCE_SCATTER,
    AN_ALLREDUCE,
    SAMPLE_KINDS
} sample_kind;

typedef struct sample {
    gw_comm comm;
    sample_kind kind;
    int32_t rank, ranks;
    int32_t first; /* of this round's numbers */
    int64_t block; /* elements */
    int64_t send_count, recv_count;
    array send, recv;
} sample;

const char *sample_name(sample_kind kind);

/** Without arrays, which the caller then supplies with buffer handles. */
sample sample_plan(sample_kind kind, gw_comm comm, int64_t block);
sample sample_new(sample_kind kind, gw_comm comm, int64_t block, gw_memory memory,
                  layout_kind layout);

/** Upload new numbers, as a kernel on `stream` would. All ranks must fill equally often. */
void sample_fill(sample *s, gw_stream stream);
gw_status sample_drive(const sample *s, driver *d);

/** Check both arrays, without waiting for any stream. */
void sample_check(sample *s);
void sample_free(sample *s);

/** Fill, call, wait and check, and hold the call to `protocol`. */
void sample_run(sample *s, call_mode mode, gw_stream stream, const char *protocol);

/** The same for a sample of its own, with no stream. */
void check_sample(sample_kind kind, gw_comm comm, int64_t block, gw_memory memory,
                  const char *protocol);

/** Collective. A copy of the world, with `protocol` set up. */
gw_comm comm_with(gw_protocol protocol);

/** Collective over the world. As CHECK_FAILS, and all ranks must have the same message. */
#define CHECK_ALL_FAIL(call, ...) (CHECK_FAILS(call, __VA_ARGS__), check_messages_are_equal())
void check_messages_are_equal(void);

#endif
