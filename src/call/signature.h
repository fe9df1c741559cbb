/*
 * What the ranks of a collective compare, in one cache line. A small allreduce's data rides in it.
 * Signatures merge in any grouping, so one merge serves shared memory, messages and MPI's
 * reduction.
 */
#ifndef GW_CALL_SIGNATURE_H
#define GW_CALL_SIGNATURE_H

#include "call/call.h"

#define SIGNATURE_DATA 32

enum field { OPERATION, MODE, ROOT, TYPE, OPERATOR, COUNT, BALLOT, FIELDS };

/* Calls that are collective, but not operations. They count as kinds after MPI's. */
enum meeting {
    MEETING_COMMUNICATOR = COLLECTIVE_KINDS,
    MEETING_PLAN,
    MEETING_HALOS,
    MEETING_SETTING
};

struct signature {
    uint32_t unused; /* shared memory has the number of the round here */
    int32_t culprit; /* the lowest rank that has failed, if `status` is a failure */

    /* In a right program, all of this is usually equal on all ranks. */
    int64_t bytes; /* where all ranks must have as many */
    int32_t type;  /* 0, which agrees with all, if this rank has no elements */
    int32_t root;
    uint8_t status, kind, op, ballot;
    bool blocking;
    bool carries;       /* the call's data */
    bool committed : 1; /* MPI was given some rank's collective before the ranks had compared */
    bool postpones : 1; /* some rank has a request that it can't post while it blocks in MPI */
    bool parcels : 1;   /* every rank has put its data beside it: see protocol/parcel.h */
    uint8_t differs;    /* a bit for each field */
    union {
        _Alignas(16) char data[SIGNATURE_DATA];
        uint64_t balance; /* hashes of the blocks sent, less those expected: 0 over all ranks */
    };
};
_Static_assert(sizeof(struct signature) == CACHE_LINE, "a rank's signature is one transfer");

/* Of a rank that has come to a call of this `kind` with `status`, and has nothing else to say. */
static inline struct signature signature_of_kind(const struct communicator *comm, int kind,
                                                 bool blocking, gw_status status)
{
    return (struct signature){.culprit = comm->rank,
                              .status = (uint8_t)status,
                              .kind = (uint8_t)kind,
                              .blocking = blocking};
}

/* Of a call. One whose `status` is a failure may be only partly described. */
void signature_make(const struct call *call, gw_status status, struct signature *signature);

/* Merge into `all` the signature of ranks that come after its own. */
void signature_merge(struct signature *all, const struct signature *next);

/* Whether a merged signature shows a failure or a mismatch. Ballots may differ. */
static inline bool signature_objects(const struct signature *all)
{
    return all->status || all->differs & ~(1 << BALLOT) || (!all->carries && all->balance);
}

/* The bytes that this rank sends to `peer`, or expects from it. */
int64_t signature_traffic(const struct call *call, enum side side, int32_t peer);

#endif
