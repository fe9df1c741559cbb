/* The stand-in for RCCL and NCCL. Ranks talk over local sockets, from their queues' threads. */
#ifndef HIPSIM_CCL_H
#define HIPSIM_CCL_H

#include "nccl.h"
#include "runtime/memory.h"
#include "runtime/stream.h"

enum { MAX_RANKS = MAX_DEVICES };

struct comm {
    int rank, ranks, device;
    int to[MAX_RANKS], from[MAX_RANKS]; /* a socket for each direction of the data */
    /* The same for the hosts, which meet there once. Index 1 is for sending. -1 afterwards. */
    int unconnected[2][MAX_RANKS];
    bool in_call;
    struct ticket last;
};

/* What two ranks must agree on. A send and a receive both say CALL_ncclSend. */
struct terms {
    int64_t call, count, type, op, root;
};

/* Bytes that go to a peer, or come from it. */
struct leg {
    int peer;
    bool sends;
    struct terms terms;
    char *data;
    size_t bytes;

    struct terms theirs;
    size_t done; /* of the two sets of terms, and then the data */
};

/* These block, and must be called without the lock. */
bool link_open(struct comm *comm, const ncclUniqueId *id);
void link_close(const struct comm *comm);
/* Wait for each peer's first call in the other direction, where this is the first in `wanted`'s. */
void link_connect(struct comm *comm, bool wanted[2][MAX_RANKS]);
/* Move all legs at once. Abort where the real library would hang or mix the data up. */
void link_move(const struct comm *comm, struct leg *legs, int count);

extern const size_t type_bytes[ncclBfloat16 + 1];

/* `total` becomes `total op values`, rounded to the type. */
void combine(char *total, const char *values, size_t count, int type, int op);

/* These need the lock. */
ncclResult_t ccl_enter(enum call call);
ncclResult_t comm_find(ncclComm_t handle, struct comm **comm);
bool in_group(void);
void ccl_warn(const char *format, ...) PRINTF_LIKE(1);

#define WARN(result, ...) (ccl_warn(__VA_ARGS__), result)
#define ENTER_CCL(name)                                                                            \
    LOCKED;                                                                                        \
    TRY(ccl_enter(CALL_##name))

#endif
