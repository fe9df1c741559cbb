/*
 * The table that each MPI module exports. A module is the code in module/, compiled against one
 * family's mpi.h; it only translates, so that nothing outside it depends on an MPI's ABI.
 *
 * Functions return MPI's error code. Ranks, tags and thread levels are Gangway's values. Counts are
 * in elements of the type, and in bytes for pairs and opaque types.
 */
#ifndef GW_MPI_MODULE_H
#define GW_MPI_MODULE_H

#include <gangway.h>

#include <stdbool.h>
#include <stddef.h>

#include "mpi/collective.h"
#include "mpi/typemap.h"

#define MPI_MODULE_SYMBOL "gw_mpi_module"
#define MPI_TEXT          512

/* Any of MPI's handles, which are integers in MPICH's ABI and pointers in the others. */
typedef uintptr_t mpi_handle;

struct mpi_facts {
    mpi_handle world, self, null_comm, null_request, errors_return;
    int32_t thread_level, largest_tag;
    int32_t proc_null, any_source, any_tag;      /* MPI's own values */
    int32_t fortran_ops[GW_MAXLOC - GW_SUM + 1]; /* the handles of GW_SUM and the rest, in order */
    bool large_counts;
};

struct mpi_message {
    void *data;
    int64_t count;
    gw_type type;
    int32_t peer, tag;
    int64_t runs, stride; /* unless 0, the elements lie in that many runs, so many bytes apart */
};

/* One rank's part of a topology. */
struct mpi_graph {
    int32_t kind; /* GW_CART, GW_DIST_GRAPH or GW_UNDEFINED */
    bool weighted;
    struct mpi_edges {
        int32_t count;
        int32_t *ranks, *weights;
    } in, out;
};

struct mpi_collective {
    enum collective kind;
    void *send, *recv;
    bool in_place; /* use only the buffer that MPI_IN_PLACE leaves */
    bool large;    /* counts and arrays are int64_t, not int; needs `large_counts` or `typed` */
    int64_t count; /* of one rank's block */
    const void *send_counts, *send_starts, *recv_counts, *recv_starts;
    gw_type type;
    mpi_handle datatype; /* to use instead of `type`, or 0 */
    mpi_handle op;
    int32_t root;
    void *typed; /* `typed_bytes` of room, on all ranks, for a v-collective in its typed form */
};

struct mpi_module {
    uint32_t size; /* with `version`, catches a module from another build */
    int32_t version;

    int (*life)(bool *initialized, bool *finalized);
    int (*init)(int32_t thread_level);
    int (*finalize)(void);
    int (*abort)(mpi_handle comm, int32_t code);
    int (*facts)(struct mpi_facts *facts);
    int (*library_version)(char *text, size_t capacity);
    /* Returns the status that stands for `code`. */
    gw_status (*explain)(int code, char text[MPI_TEXT]);
    /* Call the handler of `comm`, after printing `message` if that is going to end the job. */
    int (*call_errhandler)(mpi_handle comm, gw_status status, const char *message);

    int (*comm_shape)(mpi_handle comm, int32_t *rank, int32_t *size, bool *inter);
    int (*comm_dup)(mpi_handle comm, mpi_handle *copy);
    int (*comm_split)(mpi_handle comm, int32_t color, int32_t key, mpi_handle *part);
    int (*comm_split_node)(mpi_handle comm, int32_t key, mpi_handle *node);
    int (*comm_compare)(mpi_handle a, mpi_handle b, int32_t *relation);
    int (*comm_translate)(mpi_handle from, int32_t count, const int32_t *ranks, mpi_handle to,
                          int32_t *translated);
    int (*comm_free)(mpi_handle comm);
    mpi_handle (*comm_from_fortran)(int32_t handle); /* `null_comm` if it names none */
    int32_t (*comm_to_fortran)(mpi_handle comm);

    /* Tie `note` to a communicator. `freed` gets it back when that is freed, or MPI finalised. */
    int (*comm_attach)(mpi_handle comm, void *note, void (*freed)(void *note));
    int (*comm_attached)(mpi_handle comm, void **note);

    /*
     * Make errors on `comm` return. `handler` is what it had; give it to `errors_restore`, where
     * `comm` may be `null_comm`. If `comm` is `shared` with other threads, give `ours`: only a
     * fatal handler is then replaced, by one that is still fatal on a thread where `ours` is false.
     */
    int (*errors_catch)(mpi_handle comm, bool (*ours)(void), mpi_handle *handler);
    int (*errors_restore)(mpi_handle comm, bool shared, mpi_handle handler);
    int (*errors_set)(mpi_handle comm, mpi_handle handler);

    int (*cart_create)(mpi_handle comm, int32_t axes, const int32_t *dims, const int32_t *periodic,
                       int32_t reorder, mpi_handle *cart);
    int (*cart_sub)(mpi_handle cart, const int32_t *keep, mpi_handle *sub);
    int (*cart_axes)(mpi_handle comm, int32_t *axes);
    int (*cart_get)(mpi_handle cart, int32_t axes, int32_t *dims, int32_t *periodic,
                    int32_t *coords);

    int (*graph_create)(mpi_handle comm, const struct mpi_graph *graph, int32_t reorder,
                        mpi_handle *made);
    /* The first sets all but the arrays, and the second fills those in. Both take a grid too. */
    int (*graph_shape)(mpi_handle comm, struct mpi_graph *graph);
    int (*graph_get)(mpi_handle comm, const struct mpi_graph *graph);

    int (*isend)(const struct mpi_message *message, mpi_handle comm, mpi_handle *request);
    int (*issend)(const struct mpi_message *message, mpi_handle comm, mpi_handle *request);
    /* Receives `*matched` if that is given, else whatever fits the message's peer and tag. */
    int (*irecv)(const struct mpi_message *message, mpi_handle comm, const mpi_handle *matched,
                 mpi_handle *request);
    /* The same for contiguous memory, so that not even Open MPI's ob1 can write past it. A message
     * that is too long may then be no error to MPI, and show only in its envelope. */
    int (*irecv_guarded)(const struct mpi_message *message, mpi_handle comm,
                         const mpi_handle *matched, mpi_handle *request);
    /* Takes the message out of the queue if `matched` is given. */
    int (*probe)(int32_t source, int32_t tag, mpi_handle comm, bool wait, bool *found,
                 mpi_handle *matched, gw_envelope *envelope);
    /* Sets the request to `null_request` once it is complete. `envelope` may be null.
     * MPI is asked whether it was cancelled only if `may_be_cancelled`. */
    int (*complete)(mpi_handle *request, bool wait, bool may_be_cancelled, gw_envelope *envelope);
    /* The same for a receive of `room` bytes. A longer message raises no error, on an MPI that
     * `tells_length`, and shows only in the envelope. */
    int (*complete_quietly)(mpi_handle *request, bool wait, bool may_be_cancelled, int64_t room,
                            gw_envelope *envelope);
    int (*cancel)(mpi_handle request);

    /* Nonblocking if `request` is given. Only one that just moves data may exceed INT_MAX. */
    int (*collective)(const struct mpi_collective *call, mpi_handle comm, mpi_handle *request);
    int (*typed_bytes)(enum collective kind, mpi_handle comm, int64_t *bytes);
    void (*typed_free)(void *room);     /* once the request that was posted with it is complete */
    mpi_handle (*builtin_op)(gw_op op); /* GW_SUM to GW_BXOR */
    int (*op_create)(void (*function)(void *, void *, int *, void *), bool commutative,
                     mpi_handle *op);
    int (*op_free)(mpi_handle op);
    int (*bytes_type)(int64_t bytes, mpi_handle *datatype);
    int (*type_free)(mpi_handle datatype);
    void (*shapes_free)(void); /* the datatypes that are kept for messages */

    /* The map lives as long as the datatype, or as `room` does if that is where it is. */
    int (*typemap)(mpi_handle datatype, struct typemap_room *room, const struct typemap **map);
    void (*typemaps_free)(void); /* those of the predefined datatypes */
};

#define MPI_MODULE_VERSION (GW_VERSION_MAJOR * 10000 + GW_VERSION_MINOR * 100 + GW_VERSION_PATCH)

#endif
