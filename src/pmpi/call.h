/* One call of the program's, on its way to MPI: see calls.def. */
#ifndef GW_PMPI_CALL_H
#define GW_PMPI_CALL_H

#include "pmpi/arena.h"
#include "pmpi/native.h"

enum side { SEND, RECV, SIDES };

/* Which ranks have a buffer. */
enum who { NOBODY, EVERYONE, ROOT, ALL_BUT_ROOT, ALL_WITH_ROOT /* not of an intercommunicator */ };

/* How many blocks it has. */
enum blocks {
    ONE,
    PER_RANK,
    PER_NEIGHBOUR,
    ALL_SHARES, /* one, of what all ranks get from a reduce-scatter */
    OWN_SHARE
};

/* What kind of call it is. */
struct rule {
    int32_t kind; /* a GW_PLAIN_* kind, for the blocking form */
    struct {
        enum who who;
        enum blocks blocks;
    } sides[SIDES];
    bool one_buffer; /* it is read through the arguments of RECV too, as a broadcast's is */
    bool updates;    /* RECV is read and then written */
    bool to_self;    /* a rank's own block may travel as a message */
    bool exclusive;  /* rank 0 has no result */
    /* For a call that can't be served: the fact that says whether MPI can, or "" if none is known
     * to. */
    const char *refused_unless;
};

/* A buffer argument. The arrays are of a v- or w-collective, with MPI's types for their elements.
 */
struct buffer {
    const void *address;
    MPI_Count count;
    bool has_count;
    MPI_Datatype type;
    const void *counts, *starts;
    const MPI_Datatype *types;
};

/* What is left to do once MPI has finished. */
struct pending {
    const char *name;
    MPI_Comm comm;      /* for errors */
    gw_plain plains[2]; /* the second where the send buffer has its own; either may be GW_NULL */
    int64_t bytes;      /* to unpack, at most */
    bool asks_status;   /* how many arrived */
    bool persistent;
    int host_buffers; /* and their bytes, which each start adds to the report */
    int64_t host_bytes;
    struct arena arena;
};

struct call {
    const char *name;
    const struct rule *rule;
    bool large;       /* counts are MPI_Count, and displacements MPI_Aint */
    bool wide_starts; /* they are anyway */
    bool persistent;

    /* The arguments, which call_begin changes. Those that it lacks are 0. */
    struct buffer sides[SIDES];
    int dest, source, root, tags[SIDES];
    MPI_Op op;
    MPI_Comm comm;
    MPI_Message *message;
    MPI_Status *status;
    MPI_Request *request;
    MPI_Win window;
    MPI_File file;
    const void *third; /* buffer, of MPI_Compare_and_swap */
    bool has_dest, has_source, has_op, has_comm, has_status, has_window, has_file;

    struct pending pending;
    MPI_Status own_status;
    bool owns_guard; /* the datatype of RECV is to be freed */
    bool is_split;   /* a replacement that guard_exchange is to make */
};

static inline bool call_is_replacement(const struct call *call)
{
    return call->has_dest && call->has_source && call->rule->sides[SEND].who == NOBODY;
}

/* Put wires in the place of the buffers that MPI can't take. A failure has been raised. */
int call_begin(struct call *call);

/* After call_begin has succeeded, with the result of MPI's call. */
int call_end(struct call *call, int code);

/* Unpack. `status` is null if MPI has failed. Raises nothing. */
int pending_end(struct pending *pending, const MPI_Status *status);
void pending_release(struct pending *pending);

/* What call_begin does with a call that has `refused_unless`. */
int call_refuse_on_gpu(const struct call *call);

#endif
