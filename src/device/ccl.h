/* The vendor's collectives library: RCCL beside HIP, NCCL beside CUDA. It is opened at run time. */
#ifndef GW_DEVICE_CCL_H
#define GW_DEVICE_CCL_H

#include "base/status.h"

/* What rank 0 makes, and every rank needs in order to join. */
struct ccl_id {
    char bytes[128];
};

enum ccl_kind {
    CCL_BCAST,
    CCL_ALLGATHER,
    CCL_ALLTOALL, /* of any blocks */
    CCL_REDUCE,
    CCL_ALLREDUCE,
    CCL_REDUCE_SCATTER /* of equal blocks */
};

struct ccl_block {
    int64_t start, bytes;
};

/* The buffers are device or pinned memory. They overlap only in the library's in-place forms. */
struct ccl_call {
    enum ccl_kind kind;
    void *send, *recv; /* of a bcast, both the same; `recv` may be null off a reduction's root */
    int64_t bytes;     /* of one rank's block */
    const struct ccl_block *send_blocks, *recv_blocks; /* of an all-to-all, one for each rank */
    gw_type type;                                      /* this and `op` are for reductions */
    gw_op op;
    int32_t root, ranks;
};

/* Load the library that belongs to the runtime in use, or fail with the remedy. */
gw_status ccl_require(void);

/* Such as "RCCL 2.20.5", once it is loaded. */
const char *ccl_name(void);

/* Whether it has this built-in operator for this type. Needs no library, so all ranks agree. */
bool ccl_reduces(gw_type type, gw_op op);

gw_status ccl_make_id(struct ccl_id *id);

struct ccl_member {
    void *comm;
    int32_t device; /* set, and entered, by whoever joins */
};

/* Collective. It does nothing else that could fail, as that would leave the other ranks waiting. */
gw_status ccl_join(const struct ccl_id *id, int32_t rank, int32_t ranks, struct ccl_member *member);

/* Collective among the ranks of a node. It waits for the communicator's work. */
void ccl_leave(const struct ccl_member *member);

/*
 * Queue `call` on `stream`; one thread at a time for each communicator. Its work runs in call order
 * whatever the streams. The first call that needs a connection waits for the peers to make theirs.
 */
gw_status ccl_queue(const struct ccl_call *call, const struct ccl_member *member, gw_stream stream);

struct ccl_message {
    char *data;
    int64_t bytes;
    int32_t peer;
    bool sends;
};

/*
 * The same for one group of sends and receives, in which only their peers take part. There are no
 * tags: two ranks must queue their groups, and their collectives, in one order.
 */
gw_status ccl_queue_messages(const struct ccl_message *messages, int32_t count,
                             const struct ccl_member *member, gw_stream stream);

#endif
