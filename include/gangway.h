/*
 * Gangway: pass GPU arrays, and any strided view of them, to MPI. Comments name HIP's types and
 * functions; CUDA's work alike.
 *
 * Rules for every call:
 *
 * - It returns a gw_status. After a failure, gw_error_message() names the cause and the remedy.
 * - It is local unless it says "Collective". A wrong argument is reported before anything moves.
 * - docs/mixing.md says how it goes together with the host's own MPI calls.
 * - Ranks, tags, devices, axes and indices count from 0. Outputs come last.
 * - Calls from several threads at once need GW_THREAD_MULTIPLE, unless they say "Any thread".
 * - A struct starts with its size, which the caller sets, so that later versions can add fields.
 *   An array of structs is passed with the size of one element, which then stands for that field.
 */
#ifndef GANGWAY_H
#define GANGWAY_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GW_VERSION_MAJOR 1
#define GW_VERSION_MINOR 1
#define GW_VERSION_PATCH 0

/** The version of the library that is loaded, as major * 10000 + minor * 100 + patch. */
int32_t gw_version(void);

/* ---- Statuses ------------------------------------------------------------------------------- */

typedef int32_t gw_status;
enum {
    GW_OK = 0,
    GW_ERR_ARGUMENT = 1,    /* a value out of range, or a null pointer */
    GW_ERR_HANDLE = 2,      /* a handle that is released, forged or of the wrong kind */
    GW_ERR_STATE = 3,       /* a call at the wrong time, such as before gw_init */
    GW_ERR_BOUNDS = 4,      /* a view outside its buffer, or a block outside its view */
    GW_ERR_OVERLAP = 5,     /* a receive view that overlaps itself or the send view */
    GW_ERR_MISMATCH = 6,    /* counts, types or operators that don't fit together */
    GW_ERR_RANK = 7,        /* no such rank in the communicator */
    GW_ERR_TRUNCATED = 8,   /* a message longer than the receive view */
    GW_ERR_UNSUPPORTED = 9, /* this MPI, runtime or route can't do it */
    GW_ERR_NO_MEMORY = 10,
    GW_ERR_NO_DEVICE = 11, /* no GPU runtime, or no GPU */
    GW_ERR_DEVICE = 12,    /* the GPU runtime reported an error */
    GW_ERR_MPI = 13,       /* MPI can't be loaded, or reported an error */
    GW_ERR_SETTING = 14,   /* a setting with a wrong name or value */
    GW_ERR_OPERATOR = 15   /* a user operator reported a failure */
};

/** The message of this thread's latest failure; valid until its next call. Any thread. */
const char *gw_error_message(void);

/** The name of a status, such as "GW_ERR_BOUNDS". Any thread. */
const char *gw_status_name(gw_status status);

/* ---- Handles -------------------------------------------------------------------------------- */

typedef uint64_t gw_handle;
typedef gw_handle gw_comm;
typedef gw_handle gw_buffer;
typedef gw_handle gw_request;
typedef gw_handle gw_op;
typedef gw_handle gw_message;
typedef gw_handle gw_heap;

#define GW_NULL       UINT64_C(0)
#define GW_COMM_WORLD UINT64_C(0x0100000000000001)
#define GW_COMM_SELF  UINT64_C(0x0100000000000002)

/**
 * Give up a handle of any kind. What it names lives on until the transfers that use it have ended,
 * and a released request still completes. GW_NULL and predefined handles are ignored.
 *
 * Any thread, at any time, also after shutdown. Never blocks or communicates: safe in a finalizer.
 */
gw_status gw_release(gw_handle handle);

/* ---- Start-up and shutdown ------------------------------------------------------------------ */

enum {
    GW_THREAD_DEFAULT = 0, /* as GW_THREAD_SERIALIZED, with a progress thread if that is free */
    GW_THREAD_SINGLE = 1,
    GW_THREAD_FUNNELED = 2,
    GW_THREAD_SERIALIZED = 3,
    GW_THREAD_MULTIPLE = 4
};

typedef struct gw_init_options {
    uint32_t size;
    int32_t thread_level;    /* what to ask of MPI, if Gangway initialises it */
    const char *mpi_library; /* name or path of the MPI library to load; may be null */
} gw_init_options;

/**
 * Start Gangway. `options` may be null. Does nothing if Gangway is running already.
 *
 * Joins an MPI that the host has initialised, which is local. Otherwise it loads and initialises
 * one, which is collective: the MPI already in the process, else the one that `options`,
 * GANGWAY_MPI_LIBRARY or GANGWAY_MPI names, else the launcher's.
 *
 * It may follow gw_finalize for as long as the host's MPI runs.
 */
gw_status gw_init(const gw_init_options *options);

/**
 * Finish the sends in flight, cancel receives that nothing matches, and stop. Finalises MPI only if
 * gw_init initialised it, and is collective then; otherwise it gives a receive 10 seconds. The
 * host's own MPI_Finalize has the same effect.
 */
gw_status gw_finalize(void);

enum { GW_STATE_NEW = 0, GW_STATE_RUNNING = 1, GW_STATE_FINALIZED = 2 };

/** Where Gangway is in its life, as a GW_STATE_*. Any thread. */
gw_status gw_state(int32_t *state);

/** The GW_THREAD_* level at which Gangway may be called. MPI's own may be higher. */
gw_status gw_thread_level(int32_t *level);

/** End every rank of the job with exit status `code`. Before gw_init it ends this process. */
gw_status gw_abort(gw_comm comm, int32_t code);

/**
 * Make UCX's signal handlers and memory hooks safe for a garbage-collected host, unless the user
 * has set them. gw_init does this; call it earlier if something else will load MPI first.
 */
gw_status gw_prepare_environment(void);

/** Override a setting: ("route", "staged") acts as GANGWAY_ROUTE=staged. Null restores the default.
 */
gw_status gw_configure(const char *name, const char *value);

/**
 * Look up a setting, or a fact such as "mpi.library", as text, cut to fit `capacity` with its
 * terminating zero. docs/settings.md lists the keys, and which of them need gw_init or a GPU.
 */
gw_status gw_query(const char *key, int64_t capacity, char *text);

/* ---- Memory, devices and streams ------------------------------------------------------------ */

typedef int32_t gw_memory;
enum {
    GW_MEMORY_AUTO = 0,    /* ask the GPU runtime, if one is in the process */
    GW_MEMORY_HOST = 1,    /* ordinary host memory */
    GW_MEMORY_PINNED = 2,  /* hipHostMalloc, hipHostRegister */
    GW_MEMORY_MANAGED = 3, /* hipMallocManaged */
    GW_MEMORY_DEVICE = 4,  /* hipMalloc */
    GW_MEMORY_POOL = 5     /* hipMallocAsync, hipMallocFromPoolAsync */
};

/**
 * The host's own hipStream_t, which must belong to the device that holds the views. Null is that
 * device's null stream. The host may destroy a stream as soon as the call returns.
 *
 * A call is refused with GW_ERR_STATE if its stream is being captured into a graph, or would wait
 * for one that is.
 *
 * With CUDA, streams and memory must be of the device's primary context, as the runtime API's are.
 */
typedef void *gw_stream;

/** The data is ready: wait for nothing. */
#define GW_STREAM_NONE ((gw_stream)(intptr_t)-1)

/**
 * Wait for the whole device, unless all views are in ordinary host memory and kernels can't touch
 * that. Always right.
 */
#define GW_STREAM_ALL ((gw_stream)(intptr_t)-2)

#define GW_DEVICE_AUTO (-1)

/* The helpers from here to gw_memory_query serve hosts without a HIP binding, and need no gw_init.
 */

/** The number of GPUs: 0, and no error, where there is no GPU or no runtime. */
gw_status gw_device_count(int32_t *count);

/**
 * Make `device` this thread's GPU. GW_DEVICE_AUTO deals the GPUs out by the launcher's local rank;
 * do that before gw_init, because some MPIs bind to the GPU that is current when they start.
 */
gw_status gw_device_select(int32_t device);
gw_status gw_device_current(int32_t *device);

/** This process's rank on its node, from the launcher's environment; 0 without a launcher. */
gw_status gw_local_rank(int32_t *rank);

/** Allocate on the current device. Host memory needs no GPU. Pool memory is ready on return. */
gw_status gw_malloc(gw_memory memory, int64_t bytes, void **pointer);

/** Free what gw_malloc gave, with the same kind. Like hipFree, it may wait for the device. */
gw_status gw_free(gw_memory memory, void *pointer);

/** Copy between any two kinds of memory after the work on `stream`; returns when it is done. */
gw_status gw_copy(void *to, const void *from, int64_t bytes, gw_stream stream);

/** A stream on the current device that does not wait for the null stream. */
gw_status gw_stream_create(gw_stream *stream);
gw_status gw_stream_destroy(gw_stream stream);

/**
 * Wait for the work on `stream`, or with GW_STREAM_ALL for the current device. Then report, once,
 * the first enqueued call on any stream that has failed and has not been reported by a wait.
 */
gw_status gw_stream_synchronize(gw_stream stream);

/** The kind and device of the memory at `pointer`. Pool memory may be reported as device memory. */
gw_status gw_memory_query(const void *pointer, gw_memory *memory, int32_t *device);

/* ---- Buffers -------------------------------------------------------------------------------- */

typedef void (*gw_owner_callback)(uint64_t owner);

/**
 * Make a handle for `bytes` of memory at `base`. `device` counts only for managed, device and pool
 * memory, and may be GW_DEVICE_AUTO. Needs no gw_init. Any thread.
 *
 * `owner` is the host's token for whatever keeps that memory alive. It is handed back once, when
 * the handle has been released and the last transfer on it has ended: to `callback`, which may run
 * on any thread and must not call Gangway, or if that is null to gw_owners_collect. An owner of 0
 * without a callback is not handed back.
 */
gw_status gw_buffer_wrap(void *base, int64_t bytes, gw_memory memory, int32_t device,
                         uint64_t owner, gw_owner_callback callback, gw_buffer *buffer);

/** Take up to `capacity` tokens whose memory Gangway no longer uses. Any thread, at any time. */
gw_status gw_owners_collect(int64_t capacity, uint64_t *owners, int64_t *count);

/* ---- Views ---------------------------------------------------------------------------------- */

typedef int64_t gw_type;
enum {
    GW_I8 = 1,
    GW_I16 = 2,
    GW_I32 = 3,
    GW_I64 = 4,
    GW_U8 = 5,
    GW_U16 = 6,
    GW_U32 = 7,
    GW_U64 = 8,
    GW_F32 = 9,
    GW_F64 = 10,
    GW_C32 = 11,  /* a pair of f32 */
    GW_C64 = 12,  /* a pair of f64 */
    GW_BOOL = 13, /* one byte, 0 or 1 */
    GW_F16 = 14,  /* IEEE binary16. This and the next are reduced in f32, and rounded once */
    GW_BF16 = 15,

    /* A value and its index, laid out as a C struct of the two, for GW_MINLOC and GW_MAXLOC. */
    GW_I32_I32 = 16,
    GW_I64_I32 = 17,
    GW_F32_I32 = 18,
    GW_F64_I32 = 19,
    GW_I32_I64 = 20,
    GW_I64_I64 = 21,
    GW_F32_I64 = 22,
    GW_F64_I64 = 23,

    /* Since 1.1. These are reduced on the host; GPU memory is staged for that. */
    GW_LONG_DOUBLE = 24,         /* C's: 80 bits in 16 bytes on x86-64, binary128 on aarch64 */
    GW_F128 = 25,                /* IEEE binary128 */
    GW_LONG_DOUBLE_COMPLEX = 26, /* a pair of long double */
    GW_C128 = 27,                /* a pair of f128 */
    GW_I128 = 28,
    GW_U128 = 29,

    /* Since 1.1. Pairs whose index is a real too, as in MPI_2REAL and MPI_2DOUBLE_PRECISION. */
    GW_F32_F32 = 30,
    GW_F64_F64 = 31
};
/** Elements of any size, which travel as bytes and have no built-in operator. */
#define GW_OPAQUE(bytes) (-(gw_type)(bytes))

/**
 * Since 1.1. In a view only: GW_OPAQUE(bytes), but each element lies in equal parts, as in a struct
 * of arrays. The view's last `extent` and `stride`, which it must not use for an axis, give their
 * number and the bytes from one to the next. Elements travel whole.
 */
#define GW_IN_PARTS(bytes) ((gw_type)(bytes) + INT64_C(0x100000000))

#define GW_MAX_AXES 8

/**
 * Element (i0, i1, ...) lies `offset + i0 * stride[0] + i1 * stride[1] + ...` bytes into the
 * memory.
 *
 * Elements travel with the first axis fastest. Sender and receiver need the same type and count,
 * not the same shape or kind of memory. Bytes between the elements are never written. Gangway has
 * finished with the struct itself when a call returns.
 */
typedef struct gw_view {
    uint32_t size;
    int32_t axes; /* 0, for a single element, to GW_MAX_AXES */
    gw_type type;
    gw_buffer buffer; /* or GW_NULL: a blocking call borrows the next four fields instead */
    void *base;
    int64_t bytes;
    gw_memory memory;
    int32_t device; /* as in gw_buffer_wrap; ignored with GW_MEMORY_AUTO */
    int64_t offset;
    int64_t extent[GW_MAX_AXES];
    int64_t stride[GW_MAX_AXES]; /* in bytes, of either sign */
} gw_view;

/**
 * Fill in `view` as far as `stride`, and set its size to that, for a borrowed array at `base`
 * without gaps, its first axis fastest.
 */
gw_status gw_view_dense(void *base, gw_type type, int32_t axes, const int64_t *extent,
                        gw_view *view);

/** Narrow one axis of `view` to `count` indices: first, first + step, ... `step` may be negative.
 */
gw_status gw_view_slice(gw_view *view, int32_t axis, int64_t first, int64_t count, int64_t step);

/* ---- Communicators -------------------------------------------------------------------------- */

#define GW_ANY_SOURCE (-1)
#define GW_PROC_NULL  (-2) /* a transfer with this rank succeeds and moves nothing */
#define GW_ANY_TAG    (-1)
#define GW_UNDEFINED  (-3)

gw_status gw_comm_rank(gw_comm comm, int32_t *rank);
gw_status gw_comm_size(gw_comm comm, int32_t *size);

/** Collective. */
gw_status gw_comm_dup(gw_comm comm, gw_comm *copy);

/** Collective. A rank whose `color` is GW_UNDEFINED gets GW_NULL. */
gw_status gw_comm_split(gw_comm comm, int32_t color, int32_t key, gw_comm *part);

/** Collective. Groups the ranks that share a node, ordered by `key`. */
gw_status gw_comm_split_node(gw_comm comm, int32_t key, gw_comm *node);

/**
 * Collective. While `enabled` is not 0, reductions and scans on `comm` combine in rank order: for a
 * given number of ranks, the result has the same bits on every rank, run, route, kind of memory and
 * MPI. Those whose result depends on the order (floating-point sums and products, and user
 * operators) must then be blocking. Communicators made from `comm` start with its mode.
 */
gw_status gw_comm_set_reproducible(gw_comm comm, int32_t enabled);
gw_status gw_comm_reproducible(gw_comm comm, int32_t *enabled);

typedef int32_t gw_protocol;
enum {
    GW_PROTOCOL_AUTO = 0,
    GW_PROTOCOL_RCCL = 1,     /* RCCL, or NCCL with CUDA */
    GW_PROTOCOL_HEAP = 2,     /* over memory that the ranks of a node share */
    GW_PROTOCOL_EXCHANGE = 3, /* MPI moves the data, and Gangway reduces it */
    GW_PROTOCOL_MPI = 4
};

/**
 * Collective. Use `protocol` for the collectives on `comm` that it serves, whatever GANGWAY_ROUTE
 * says. It is set up now, for the current device. If that fails, every rank gets the same error and
 * nothing changes. Persistent requests keep the protocol that they were made with, and
 * communicators made from `comm` don't inherit it. The heap and rccl protocols also
 * serve the enqueued runs of plans that are made afterwards.
 */
gw_status gw_comm_set_protocol(gw_comm comm, gw_protocol protocol);

/**
 * Since 1.1. For a binding that finds fault with its own arguments to a collective, gw_halo_init
 * included: call this in its place, so that the other ranks fail too instead of waiting. `blocking`
 * is 0 for the other three modes. Returns `status`, which must be a failure, with `message`.
 *
 * In place of gw_start, gw_run or gw_enqueue, pass the persistent request as `comm`. No rank is
 * told unless it is a collective.
 */
gw_status gw_comm_refuse(gw_comm comm, int32_t blocking, gw_status status, const char *message);

enum { GW_IDENT = 0, GW_CONGRUENT = 1, GW_SIMILAR = 2, GW_UNEQUAL = 3 };
gw_status gw_comm_compare(gw_comm a, gw_comm b, int32_t *relation);

enum {
    GW_ADOPT_SHARE = 0,    /* local and cheap; a plain MPI_Recv can match a gw_send */
    GW_ADOPT_DUPLICATE = 1 /* collective; Gangway's messages stay apart from the host's */
};

/**
 * Adopt an intracommunicator by its Fortran handle (MPI_Comm_c2f). Release the result as usual.
 * A shared communicator stays the host's to free, and using its handle after that is an error.
 * GW_COMM_WORLD and GW_COMM_SELF share MPI's. With the standard MPI ABI, the handle is the integer
 * of MPI_Comm_toint.
 */
gw_status gw_comm_from_fortran(int32_t handle, int32_t adoption, gw_comm *comm);

/**
 * The Fortran handle of `comm`, for the host's own MPI calls. It lives as long as `comm`. With the
 * standard MPI ABI, it is the integer that MPI_Comm_fromint takes. From then on, Gangway expects
 * such calls: see docs/mixing.md.
 */
gw_status gw_comm_to_fortran(gw_comm comm, int32_t *handle);

/** The values of MPI_PROC_NULL, MPI_ANY_SOURCE and MPI_ANY_TAG in the running MPI. Since 1.1. */
gw_status gw_mpi_constants(int32_t *proc_null, int32_t *any_source, int32_t *any_tag);

/** The built-in operator for the Fortran handle of a predefined one, such as MPI_SUM. Since 1.1. */
gw_status gw_op_from_fortran(int32_t handle, gw_op *op);

/**
 * Hand a failure to the MPI error handler of `comm`, as the error class nearest to `status`. If
 * that is MPI's fatal handler, `message` is printed first. Succeeds if the handler returns.
 * Since 1.1.
 */
gw_status gw_comm_call_errhandler(gw_comm comm, gw_status status, const char *message);

/* Cartesian grids number their ranks as MPI does: the last axis varies fastest. */

/** Fill in the zeros of `dims`, in descending order and as evenly as can be, to hold `ranks`. */
gw_status gw_dims_create(int32_t ranks, int32_t axes, int32_t *dims);

/** Collective. Ranks beyond the grid get GW_NULL. */
gw_status gw_cart_create(gw_comm comm, int32_t axes, const int32_t *dims, const int32_t *periodic,
                         int32_t reorder, gw_comm *cart);

/** The number of axes of the grid, or GW_UNDEFINED if `comm` is not Cartesian. */
gw_status gw_cart_axes(gw_comm comm, int32_t *axes);

/** The grid and this rank's place in it. Each array holds `axes` values, or is null. */
gw_status gw_cart_get(gw_comm cart, int32_t axes, int32_t *dims, int32_t *periodic,
                      int32_t *coords);
gw_status gw_cart_coords(gw_comm cart, int32_t rank, int32_t axes, int32_t *coords);

/** Coordinates wrap round on periodic axes, and must be inside the grid on the others. */
gw_status gw_cart_rank(gw_comm cart, int32_t axes, const int32_t *coords, int32_t *rank);

/** The ranks `step` places before and after this one along `axis`; GW_PROC_NULL off the edge. */
gw_status gw_cart_shift(gw_comm cart, int32_t axis, int32_t step, int32_t *source, int32_t *dest);

/** Collective. Splits the grid into sub-grids of the axes whose `keep` is not 0. */
gw_status gw_cart_sub(gw_comm cart, int32_t axes, const int32_t *keep, gw_comm *sub);

enum { GW_CART = 1, GW_DIST_GRAPH = 2 };

/** GW_CART, GW_DIST_GRAPH or GW_UNDEFINED. A duplicate keeps the topology. Since 1.1. */
gw_status gw_topo_test(gw_comm comm, int32_t *topology);

/**
 * Collective. Make a distributed graph, in which this rank receives from `sources` and sends to
 * `dests`. Both ends must list an edge, equally often; it may be repeated, or join a rank to
 * itself.
 *
 * Weights are hints for `reorder`, and are not negative. For a graph without them, every rank
 * passes null for both arrays. With them, one of the two may be null if its degree is 0. Since 1.1.
 */
gw_status gw_dist_graph_create_adjacent(gw_comm comm, int32_t indegree, const int32_t *sources,
                                        const int32_t *source_weights, int32_t outdegree,
                                        const int32_t *dests, const int32_t *dest_weights,
                                        int32_t reorder, gw_comm *graph);

/**
 * This rank's edges. Both calls also take a Cartesian grid, whose sources and dests are the same:
 * for each axis in turn the rank before and the rank after, with GW_PROC_NULL off the edge.
 *
 * The second writes up to `max_sources` and `max_dests` values to each array that is not null. It
 * leaves the weights alone if the graph has none. Since 1.1.
 */
gw_status gw_dist_graph_neighbors_count(gw_comm graph, int32_t *indegree, int32_t *outdegree,
                                        int32_t *weighted);
gw_status gw_dist_graph_neighbors(gw_comm graph, int32_t max_sources, int32_t *sources,
                                  int32_t *source_weights, int32_t max_dests, int32_t *dests,
                                  int32_t *dest_weights);

/* ---- Point to point ------------------------------------------------------------------------- */

/*
 * Every transfer runs after the work already on `stream`: it reads what that work wrote, and
 * overwrites nothing that work still reads. Other streams keep running. Once a transfer is
 * complete, its result can be used on any stream.
 */

/** What MPI calls a status. Wherever one is an output, the pointer may be null. */
typedef struct gw_envelope {
    uint32_t size;
    gw_status status; /* of this transfer, for the calls that complete several */
    int32_t source;   /* GW_ANY_SOURCE and GW_ANY_TAG where nothing was received */
    int32_t tag;
    int64_t bytes; /* the length of the message, unless it was too long */
    int32_t cancelled;
    int32_t reserved;
} gw_envelope;

gw_status gw_send(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream);

/** A synchronous send: it completes only once the receive that takes it has begun. Since 1.1. */
gw_status gw_ssend(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream);

/**
 * A short message leaves the rest of `recv` untouched. A long one is GW_ERR_TRUNCATED: it is lost,
 * and the elements of `recv` are then undefined.
 */
gw_status gw_recv(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm, gw_stream stream,
                  gw_envelope *envelope);

/** Send and receive at once. Pass the same view twice to replace its contents. */
gw_status gw_sendrecv(const gw_view *send, int32_t dest, int32_t send_tag, const gw_view *recv,
                      int32_t source, int32_t recv_tag, gw_comm comm, gw_stream stream,
                      gw_envelope *envelope);

/** Wait for, or look for, a message that no receive started earlier will take. */
gw_status gw_probe(int32_t source, int32_t tag, gw_comm comm, gw_envelope *envelope);
gw_status gw_iprobe(int32_t source, int32_t tag, gw_comm comm, int32_t *found,
                    gw_envelope *envelope);

/**
 * The same, but take the message, so that no other receive or thread can. Receive it with gw_mrecv
 * or gw_imrecv. `message` is GW_NULL if none was found. One that is released instead is discarded
 * by a later such probe, gw_progress or shutdown, and its sender may wait until then.
 */
gw_status gw_mprobe(int32_t source, int32_t tag, gw_comm comm, gw_message *message,
                    gw_envelope *envelope);
gw_status gw_improbe(int32_t source, int32_t tag, gw_comm comm, int32_t *found, gw_message *message,
                     gw_envelope *envelope);

/** Sets `message` to GW_NULL. If `recv` is too short, or an argument is wrong, it stays valid. */
gw_status gw_mrecv(const gw_view *recv, gw_message *message, gw_stream stream,
                   gw_envelope *envelope);
gw_status gw_imrecv(const gw_view *recv, gw_message *message, gw_stream stream,
                    gw_request *request);

/* ---- Requests ------------------------------------------------------------------------------- */

/*
 * A request that is reported complete, with or without an error, is released and set to GW_NULL.
 * A persistent one stays, and becomes inactive. GW_NULL and inactive requests are passed over. A
 * call that completes several returns the first failure. If its own requests succeed, a wait
 * reports the failure of an enqueued call that has no request.
 */

gw_status gw_wait(gw_request *request, gw_envelope *envelope);
gw_status gw_test(gw_request *request, int32_t *done, gw_envelope *envelope);

/** `index` is GW_UNDEFINED if none completed. If all are GW_NULL, `done` is 1 as well. */
gw_status gw_waitany(int64_t count, gw_request *requests, int64_t *index, gw_envelope *envelope);
gw_status gw_testany(int64_t count, gw_request *requests, int32_t *done, int64_t *index,
                     gw_envelope *envelope);

/** Envelope i belongs to request `indices[i]`. `completed` is GW_UNDEFINED if all are GW_NULL. */
gw_status gw_waitsome(int64_t count, gw_request *requests, int64_t *completed, int64_t *indices,
                      gw_envelope *envelopes, int64_t envelope_size);
gw_status gw_testsome(int64_t count, gw_request *requests, int64_t *completed, int64_t *indices,
                      gw_envelope *envelopes, int64_t envelope_size);

/** gw_testall changes no request unless all are complete. */
gw_status gw_waitall(int64_t count, gw_request *requests, gw_envelope *envelopes,
                     int64_t envelope_size);
gw_status gw_testall(int64_t count, gw_request *requests, int32_t *done, gw_envelope *envelopes,
                     int64_t envelope_size);

/**
 * Withdraw a receive that has not been matched, or a send that MPI has not been handed yet.
 * Complete the request as usual: its envelope says whether it was cancelled.
 */
gw_status gw_cancel(gw_request request);

/**
 * Whether a request is `active`, which it is from its start until a wait or test reports it, and
 * whether its transfer is `done`. This neither advances nor completes it. Since 1.1.
 */
gw_status gw_request_state(gw_request request, int32_t *active, int32_t *done);

/** Advance all transfers as far as they go without waiting, those of released requests too. */
gw_status gw_progress(void);

/* ---- Collectives ---------------------------------------------------------------------------- */

/*
 * All are collective, and return when this rank's views are complete. Ranks may differ in layout
 * and kind of memory. A view that counts only at the root may be null on the other ranks. Each
 * first waits for the streams of this rank's requests that MPI has not been handed yet, and then
 * for all ranks.
 *
 * The ranks compare their operation, root, type, operator and counts, unless GANGWAY_CHECK is off.
 * A difference, or one rank's wrong argument or lack of memory, is the same error on all. No view
 * has then been written, and `comm` stays usable.
 *
 * A view "for all ranks" holds one block for each, in rank order, and must hold exactly that. In
 * the v-forms, block r has `counts[r]` elements and starts at element `starts[r]` of the view, in
 * travelling order; with null `starts` the blocks follow each other.
 *
 * Pass the same view twice to work in place, on the ranks where MPI would have MPI_IN_PLACE.
 * Gathers and scatters then take the view for all ranks, in which this rank's own block stays where
 * it is.
 */

gw_status gw_barrier(gw_comm comm, gw_stream stream);
gw_status gw_bcast(const gw_view *view, int32_t root, gw_comm comm, gw_stream stream);

gw_status gw_gather(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
                    gw_stream stream);
gw_status gw_gatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
                     const int64_t *starts, int32_t root, gw_comm comm, gw_stream stream);

gw_status gw_scatter(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
                     gw_stream stream);
gw_status gw_scatterv(const gw_view *send, const int64_t *counts, const int64_t *starts,
                      const gw_view *recv, int32_t root, gw_comm comm, gw_stream stream);

gw_status gw_allgather(const gw_view *send, const gw_view *recv, gw_comm comm, gw_stream stream);
gw_status gw_allgatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
                        const int64_t *starts, gw_comm comm, gw_stream stream);

gw_status gw_alltoall(const gw_view *send, const gw_view *recv, gw_comm comm, gw_stream stream);
gw_status gw_alltoallv(const gw_view *send, const int64_t *send_counts, const int64_t *send_starts,
                       const gw_view *recv, const int64_t *recv_counts, const int64_t *recv_starts,
                       gw_comm comm, gw_stream stream);

/**
 * Send `sends[r]` to rank r and receive `recvs[r]` from it: a pencil transpose in one call.
 * Both arrays hold one view for each rank, all of one type. Pass the same array twice for in place.
 */
gw_status gw_alltoallw(const gw_view *sends, const gw_view *recvs, int64_t view_size, gw_comm comm,
                       gw_stream stream);

/**
 * The neighbourhood collectives, on a Cartesian grid or a distributed graph. They are like those
 * above, but `recv` has a block for each source and `send`, in an all-to-all, one for each dest, in
 * the order of gw_dist_graph_neighbors. Counts and starts have as many values. The block of a
 * GW_PROC_NULL has its place in the view, and is left untouched. A side without neighbours ignores
 * its counts and the length of its view. None works in place.
 *
 * On a grid, what a rank sends forwards along an axis arrives in the block for the rank before, and
 * the reverse, even if the axis has only one or two ranks. In a graph, repeated edges are matched
 * in the order in which each end lists them. Since 1.1.
 */
gw_status gw_neighbor_allgather(const gw_view *send, const gw_view *recv, gw_comm comm,
                                gw_stream stream);
gw_status gw_neighbor_allgatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
                                 const int64_t *starts, gw_comm comm, gw_stream stream);
gw_status gw_neighbor_alltoall(const gw_view *send, const gw_view *recv, gw_comm comm,
                               gw_stream stream);
gw_status gw_neighbor_alltoallv(const gw_view *send, const int64_t *send_counts,
                                const int64_t *send_starts, const gw_view *recv,
                                const int64_t *recv_counts, const int64_t *recv_starts,
                                gw_comm comm, gw_stream stream);

/*
 * An operator that doesn't fit the type is GW_ERR_MISMATCH. Integers wrap round. Min and max give
 * NaN if any value is NaN, and take -0 to be less than +0. Minloc and maxloc choose likewise, and
 * among equal values or NaNs the lowest index.
 */
#define GW_SUM    UINT64_C(0x0400000000000001) /* integer, real, complex */
#define GW_PROD   UINT64_C(0x0400000000000002)
#define GW_MIN    UINT64_C(0x0400000000000003) /* integer, real, bool */
#define GW_MAX    UINT64_C(0x0400000000000004)
#define GW_LAND   UINT64_C(0x0400000000000005) /* integer, bool */
#define GW_LOR    UINT64_C(0x0400000000000006)
#define GW_LXOR   UINT64_C(0x0400000000000007)
#define GW_BAND   UINT64_C(0x0400000000000008)
#define GW_BOR    UINT64_C(0x0400000000000009)
#define GW_BXOR   UINT64_C(0x040000000000000a)
#define GW_MINLOC UINT64_C(0x040000000000000b) /* a value and its index */
#define GW_MAXLOC UINT64_C(0x040000000000000c)

/**
 * Set `inout[i] = in[i] op inout[i]` for `count` elements in host memory, which are aligned for any
 * C type. `in` comes from the lower ranks. Return 0, or anything else to fail the call.
 *
 * It runs inside MPI, so it must not unwind, yield, or call Gangway or MPI.
 */
typedef int32_t (*gw_op_function)(const void *in, void *inout, int64_t count, void *context);

enum {
    GW_OP_COMMUTATIVE = 1, /* else the ranks' order is kept */
    GW_OP_ANY_THREAD = 2   /* it may run on the progress thread; else only on the host's own */
};

/**
 * Make an associative operator for elements of `type`, which may be opaque. `owner` and `callback`
 * are as in gw_buffer_wrap, for whatever keeps `context` alive.
 *
 * If `function` fails, every rank whose result depends on that gets GW_ERR_OPERATOR.
 */
gw_status gw_op_create(gw_op_function function, void *context, gw_type type, int32_t flags,
                       uint64_t owner, gw_owner_callback callback, gw_op *op);

gw_status gw_reduce(const gw_view *send, const gw_view *recv, gw_op op, int32_t root, gw_comm comm,
                    gw_stream stream);
gw_status gw_allreduce(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                       gw_stream stream);

/**
 * Reduce `send`, a view for all ranks, and leave block r of the result on rank r. Null `counts`
 * means equal blocks. In place, the result replaces the first elements of the view.
 */
gw_status gw_reduce_scatter(const gw_view *send, const gw_view *recv, const int64_t *counts,
                            gw_op op, gw_comm comm, gw_stream stream);

/** Rank r gets the reduction over ranks 0 to r. */
gw_status gw_scan(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                  gw_stream stream);

/** Rank r gets the reduction over ranks 0 to r - 1. Rank 0's `recv` is left untouched. */
gw_status gw_exscan(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                    gw_stream stream);

/* ---- Nonblocking calls ---------------------------------------------------------------------- */

/*
 * Each call above has three more modes, with the same arguments. In all three, views need buffer
 * handles, which may be released at once, and arrays of counts are copied. A blocking collective
 * matches only a blocking one. The other modes match each other, but where the heap protocol has
 * been asked for, an enqueued call matches only an enqueued one.
 *
 * A nonblocking call waits for no peer. It is handed to MPI once `stream` has caught up, in call
 * order among the collectives on one communicator, the sends to one rank, and the receives that
 * could match one message. A later Gangway call or the progress thread does that, unless the host's
 * own MPI calls could tell: then the call itself waits for `stream`, in all three modes.
 *
 * A collective's wait reports that the ranks disagree, or that one's call was refused, which counts
 * as its turn. If MPI has been handed the collective by then, its views are undefined, its buffers
 * are never handed back, and later collectives on `comm` are GW_ERR_STATE.
 */

/* The nonblocking forms, which ci/generate writes. */
gw_status gw_isend(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream,
                   gw_request *request);
gw_status gw_irecv(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm, gw_stream stream,
                   gw_request *request);
gw_status gw_isendrecv(const gw_view *send, int32_t dest, int32_t send_tag, const gw_view *recv,
                       int32_t source, int32_t recv_tag, gw_comm comm, gw_stream stream,
                       gw_request *request);
gw_status gw_ibarrier(gw_comm comm, gw_stream stream, gw_request *request);
gw_status gw_ibcast(const gw_view *view, int32_t root, gw_comm comm, gw_stream stream,
                    gw_request *request);
gw_status gw_igather(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
                     gw_stream stream, gw_request *request);
gw_status gw_igatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
                      const int64_t *starts, int32_t root, gw_comm comm, gw_stream stream,
                      gw_request *request);
gw_status gw_iscatter(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
                      gw_stream stream, gw_request *request);
gw_status gw_iscatterv(const gw_view *send, const int64_t *counts, const int64_t *starts,
                       const gw_view *recv, int32_t root, gw_comm comm, gw_stream stream,
                       gw_request *request);
gw_status gw_iallgather(const gw_view *send, const gw_view *recv, gw_comm comm, gw_stream stream,
                        gw_request *request);
gw_status gw_iallgatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
                         const int64_t *starts, gw_comm comm, gw_stream stream,
                         gw_request *request);
gw_status gw_ialltoall(const gw_view *send, const gw_view *recv, gw_comm comm, gw_stream stream,
                       gw_request *request);
gw_status gw_ialltoallv(const gw_view *send, const int64_t *send_counts, const int64_t *send_starts,
                        const gw_view *recv, const int64_t *recv_counts, const int64_t *recv_starts,
                        gw_comm comm, gw_stream stream, gw_request *request);
gw_status gw_ialltoallw(const gw_view *sends, const gw_view *recvs, int64_t view_size, gw_comm comm,
                        gw_stream stream, gw_request *request);
gw_status gw_ireduce(const gw_view *send, const gw_view *recv, gw_op op, int32_t root, gw_comm comm,
                     gw_stream stream, gw_request *request);
gw_status gw_iallreduce(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                        gw_stream stream, gw_request *request);
gw_status gw_ireduce_scatter(const gw_view *send, const gw_view *recv, const int64_t *counts,
                             gw_op op, gw_comm comm, gw_stream stream, gw_request *request);
gw_status gw_iscan(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                   gw_stream stream, gw_request *request);
gw_status gw_iexscan(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                     gw_stream stream, gw_request *request);
/* Since 1.1. */
gw_status gw_issend(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm, gw_stream stream,
                    gw_request *request);
gw_status gw_ineighbor_alltoallv(const gw_view *send, const int64_t *send_counts,
                                 const int64_t *send_starts, const gw_view *recv,
                                 const int64_t *recv_counts, const int64_t *recv_starts,
                                 gw_comm comm, gw_stream stream, gw_request *request);
gw_status gw_ineighbor_alltoall(const gw_view *send, const gw_view *recv, gw_comm comm,
                                gw_stream stream, gw_request *request);
gw_status gw_ineighbor_allgather(const gw_view *send, const gw_view *recv, gw_comm comm,
                                 gw_stream stream, gw_request *request);
gw_status gw_ineighbor_allgatherv(const gw_view *send, const gw_view *recv, const int64_t *counts,
                                  const int64_t *starts, gw_comm comm, gw_stream stream,
                                  gw_request *request);

/* ---- Enqueued calls ------------------------------------------------------------------------- */

/*
 * The transfer takes its place on `stream` like a kernel: later work there sees its result, and the
 * host does not wait for it. The program must be free of deadlock if each of these calls blocked;
 * so use gw_sendrecv_enqueue or a plan for an exchange. GPU memory on its way to MPI is always
 * staged.
 *
 * `request` may be null. A failure lets the stream go on, and is reported by the request's wait or
 * by gw_stream_synchronize. Where the stream can't be held, the call blocks instead: see
 * "enqueue.blocks" in gw_query.
 */

/* The enqueued forms, which ci/generate writes. */
gw_status gw_send_enqueue(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm,
                          gw_stream stream, gw_request *request);
gw_status gw_recv_enqueue(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm,
                          gw_stream stream, gw_request *request);
gw_status gw_sendrecv_enqueue(const gw_view *send, int32_t dest, int32_t send_tag,
                              const gw_view *recv, int32_t source, int32_t recv_tag, gw_comm comm,
                              gw_stream stream, gw_request *request);
gw_status gw_barrier_enqueue(gw_comm comm, gw_stream stream, gw_request *request);
gw_status gw_bcast_enqueue(const gw_view *view, int32_t root, gw_comm comm, gw_stream stream,
                           gw_request *request);
gw_status gw_gather_enqueue(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
                            gw_stream stream, gw_request *request);
gw_status gw_gatherv_enqueue(const gw_view *send, const gw_view *recv, const int64_t *counts,
                             const int64_t *starts, int32_t root, gw_comm comm, gw_stream stream,
                             gw_request *request);
gw_status gw_scatter_enqueue(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
                             gw_stream stream, gw_request *request);
gw_status gw_scatterv_enqueue(const gw_view *send, const int64_t *counts, const int64_t *starts,
                              const gw_view *recv, int32_t root, gw_comm comm, gw_stream stream,
                              gw_request *request);
gw_status gw_allgather_enqueue(const gw_view *send, const gw_view *recv, gw_comm comm,
                               gw_stream stream, gw_request *request);
gw_status gw_allgatherv_enqueue(const gw_view *send, const gw_view *recv, const int64_t *counts,
                                const int64_t *starts, gw_comm comm, gw_stream stream,
                                gw_request *request);
gw_status gw_alltoall_enqueue(const gw_view *send, const gw_view *recv, gw_comm comm,
                              gw_stream stream, gw_request *request);
gw_status gw_alltoallv_enqueue(const gw_view *send, const int64_t *send_counts,
                               const int64_t *send_starts, const gw_view *recv,
                               const int64_t *recv_counts, const int64_t *recv_starts, gw_comm comm,
                               gw_stream stream, gw_request *request);
gw_status gw_alltoallw_enqueue(const gw_view *sends, const gw_view *recvs, int64_t view_size,
                               gw_comm comm, gw_stream stream, gw_request *request);
gw_status gw_reduce_enqueue(const gw_view *send, const gw_view *recv, gw_op op, int32_t root,
                            gw_comm comm, gw_stream stream, gw_request *request);
gw_status gw_allreduce_enqueue(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                               gw_stream stream, gw_request *request);
gw_status gw_reduce_scatter_enqueue(const gw_view *send, const gw_view *recv, const int64_t *counts,
                                    gw_op op, gw_comm comm, gw_stream stream, gw_request *request);
gw_status gw_scan_enqueue(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                          gw_stream stream, gw_request *request);
gw_status gw_exscan_enqueue(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                            gw_stream stream, gw_request *request);
/* Since 1.1. */
gw_status gw_ssend_enqueue(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm,
                           gw_stream stream, gw_request *request);
gw_status gw_neighbor_alltoallv_enqueue(const gw_view *send, const int64_t *send_counts,
                                        const int64_t *send_starts, const gw_view *recv,
                                        const int64_t *recv_counts, const int64_t *recv_starts,
                                        gw_comm comm, gw_stream stream, gw_request *request);
gw_status gw_neighbor_alltoall_enqueue(const gw_view *send, const gw_view *recv, gw_comm comm,
                                       gw_stream stream, gw_request *request);
gw_status gw_neighbor_allgather_enqueue(const gw_view *send, const gw_view *recv, gw_comm comm,
                                        gw_stream stream, gw_request *request);
gw_status gw_neighbor_allgatherv_enqueue(const gw_view *send, const gw_view *recv,
                                         const int64_t *counts, const int64_t *starts, gw_comm comm,
                                         gw_stream stream, gw_request *request);

/* ---- Persistent calls ----------------------------------------------------------------------- */

/* These are local. They settle the checks, the routes and the scratch memory for every start. */

/* The persistent forms, which ci/generate writes. */
gw_status gw_send_init(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm,
                       gw_request *request);
gw_status gw_recv_init(const gw_view *recv, int32_t source, int32_t tag, gw_comm comm,
                       gw_request *request);
gw_status gw_sendrecv_init(const gw_view *send, int32_t dest, int32_t send_tag, const gw_view *recv,
                           int32_t source, int32_t recv_tag, gw_comm comm, gw_request *request);
gw_status gw_barrier_init(gw_comm comm, gw_request *request);
gw_status gw_bcast_init(const gw_view *view, int32_t root, gw_comm comm, gw_request *request);
gw_status gw_gather_init(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
                         gw_request *request);
gw_status gw_gatherv_init(const gw_view *send, const gw_view *recv, const int64_t *counts,
                          const int64_t *starts, int32_t root, gw_comm comm, gw_request *request);
gw_status gw_scatter_init(const gw_view *send, const gw_view *recv, int32_t root, gw_comm comm,
                          gw_request *request);
gw_status gw_scatterv_init(const gw_view *send, const int64_t *counts, const int64_t *starts,
                           const gw_view *recv, int32_t root, gw_comm comm, gw_request *request);
gw_status gw_allgather_init(const gw_view *send, const gw_view *recv, gw_comm comm,
                            gw_request *request);
gw_status gw_allgatherv_init(const gw_view *send, const gw_view *recv, const int64_t *counts,
                             const int64_t *starts, gw_comm comm, gw_request *request);
gw_status gw_alltoall_init(const gw_view *send, const gw_view *recv, gw_comm comm,
                           gw_request *request);
gw_status gw_alltoallv_init(const gw_view *send, const int64_t *send_counts,
                            const int64_t *send_starts, const gw_view *recv,
                            const int64_t *recv_counts, const int64_t *recv_starts, gw_comm comm,
                            gw_request *request);
gw_status gw_alltoallw_init(const gw_view *sends, const gw_view *recvs, int64_t view_size,
                            gw_comm comm, gw_request *request);
gw_status gw_reduce_init(const gw_view *send, const gw_view *recv, gw_op op, int32_t root,
                         gw_comm comm, gw_request *request);
gw_status gw_allreduce_init(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                            gw_request *request);
gw_status gw_reduce_scatter_init(const gw_view *send, const gw_view *recv, const int64_t *counts,
                                 gw_op op, gw_comm comm, gw_request *request);
gw_status gw_scan_init(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                       gw_request *request);
gw_status gw_exscan_init(const gw_view *send, const gw_view *recv, gw_op op, gw_comm comm,
                         gw_request *request);
/* Since 1.1. */
gw_status gw_ssend_init(const gw_view *send, int32_t dest, int32_t tag, gw_comm comm,
                        gw_request *request);
gw_status gw_neighbor_alltoallv_init(const gw_view *send, const int64_t *send_counts,
                                     const int64_t *send_starts, const gw_view *recv,
                                     const int64_t *recv_counts, const int64_t *recv_starts,
                                     gw_comm comm, gw_request *request);
gw_status gw_neighbor_alltoall_init(const gw_view *send, const gw_view *recv, gw_comm comm,
                                    gw_request *request);
gw_status gw_neighbor_allgather_init(const gw_view *send, const gw_view *recv, gw_comm comm,
                                     gw_request *request);
gw_status gw_neighbor_allgatherv_init(const gw_view *send, const gw_view *recv,
                                      const int64_t *counts, const int64_t *starts, gw_comm comm,
                                      gw_request *request);

/** Run an inactive persistent request as a nonblocking call. Wait for it before starting it again.
 */
gw_status gw_start(gw_request persistent, gw_stream stream);

/**
 * Run an inactive persistent request as a blocking call, which matches only blocking ones. Where a
 * call from the host is costly, this saves one; and MPI's blocking collectives are its faster ones.
 */
gw_status gw_run(gw_request persistent, gw_stream stream, gw_envelope *envelope);

/** Start each in turn. After a failure, those before it have been started, and the rest refused. */
gw_status gw_startall(int64_t count, const gw_request *persistent, gw_stream stream);

/**
 * Run an inactive persistent request as an enqueued call, after its earlier enqueued runs. It stays
 * inactive, so it can be rebound, enqueued again or released at once. `request` may be null.
 */
gw_status gw_enqueue(gw_request persistent, gw_stream stream, gw_request *request);

/**
 * Swap the arrays of an inactive persistent request, all at once: whatever it sends or receives
 * within `from[i]` moves to the same place in `to[i]`. The two need the same type, extents,
 * strides, kind of memory and device. `to[i]` needs a buffer handle.
 *
 * From 1.1 on, `from` may be null for a plan. `to` then replaces all the views that it was made
 * with, in their order and without the null ones. Views that overlap must move by the same
 * distance.
 */
gw_status gw_rebind(gw_request persistent, int64_t count, const gw_view *from, const gw_view *to,
                    int64_t view_size);

/* ---- Exchange plans and halos --------------------------------------------------------------- */

/*
 * A plan is a persistent request that moves a whole list of views with one pack launch, one unpack
 * launch and one message for each peer. Making one waits for the peers to make theirs, and fails on
 * both ranks of a pair whose sizes or types disagree, or one of which has a wrong link. It outlives
 * `comm`.
 *
 * Its messages match only those of plans: with GW_ANY_TAG, of the plan that each peer made along
 * with it, and with another `tag`, of any plan on `comm` with that tag.
 */

/**
 * Since 1.1. Picks elements of a view. An index counts through `axes` axes from `first_axis` on,
 * the first of them fastest. The list takes their place, and the view's other axes travel whole.
 * A plan checks the indices and copies them when it is made.
 */
typedef struct gw_indices {
    uint32_t size;
    int32_t first_axis;
    int64_t axes;        /* 0 for all the rest */
    int64_t origin;      /* the index of the first element: 0 in C, 1 in Fortran */
    const gw_view *list; /* of integers of up to 64 bits, in any memory; it may be borrowed */
    gw_stream stream;    /* which it is read after, unless it is in ordinary host memory */
} gw_indices;

/**
 * What to send to one peer and receive from it; either view may be null. Between two ranks, sends
 * meet receives in the order of their tags, and for equal tags in the order of the list. No receive
 * view may overlap another view, unless every link has the same view twice, to replace it.
 *
 * If some link has indices, sends may overlap receives: what is sent is the value before the run.
 */
typedef struct gw_link {
    uint32_t size;
    int32_t peer; /* may be this rank, or GW_PROC_NULL, and may come more than once */
    const gw_view *send;
    const gw_view *recv;
    int32_t send_tag;
    int32_t recv_tag;
    const gw_indices *send_indices; /* since 1.1; null for the whole view */
    const gw_indices *recv_indices;
} gw_link;

/**
 * The first plan on a communicator that the host made is collective, as it is on GW_COMM_WORLD if
 * the host initialised MPI. A rank without links passes none.
 */
gw_status gw_exchange_init(int64_t count, const gw_link *links, int64_t link_size, int32_t tag,
                           gw_comm comm, gw_request *plan);

/**
 * The same, but what arrives is combined into the receiver with the built-in operator `op`. An
 * element may be received any number of times, and may be sent too, as it was before the run. It
 * takes its terms one by one, in the order of the senders' ranks and then of their messages, with
 * the same bits on the host and the device. A run that fails combines nothing. Since 1.1.
 */
gw_status gw_combine_init(int64_t count, const gw_link *links, int64_t link_size, gw_op op,
                          int32_t tag, gw_comm comm, gw_request *plan);

#define GW_HALO_AXES 3

/**
 * An array whose axis `first_axis + g`, or `axis[g]`, is split along axis g of a Cartesian grid.
 * Its other axes travel whole. Along a split axis of extent n, neighbours have `overlap` indices in
 * common:
 *
 *     [0, width)      is filled from the lower neighbour's [n - overlap, n - overlap + width)
 *     [n - width, n)  is filled from the upper neighbour's [overlap - width, overlap)
 *
 * An axis of the grid is skipped if the array lacks it, or if it has one rank and is not periodic.
 *
 * With a `grid_size`, n - grid_size is added to the overlap; if that leaves less than twice the
 * width, the array has no halo there. Without one, a field whose overlap is twice its width, and
 * whose n - overlap is 1 more than another's in the plan, is staggered without saying so:
 * GW_ERR_MISMATCH, unless the rank has no upper neighbour.
 */
typedef struct gw_field {
    uint32_t size;
    int32_t first_axis;
    const gw_view *view;           /* the whole local array, halos included */
    int64_t width[GW_HALO_AXES];   /* 0 for no halo along that axis */
    int64_t overlap[GW_HALO_AXES]; /* 0 for twice the width; one more for a staggered array */

    /* Since 1.1. */
    int64_t layers[GW_HALO_AXES];    /* fill only so many, the innermost; 0 for the whole width */
    int64_t grid_size[GW_HALO_AXES]; /* this rank's n for an array that is not staggered, or 0 */
    int32_t mapped;                  /* not 0: `axis` holds instead of `first_axis` */
    int32_t axis[GW_HALO_AXES];      /* GW_UNDEFINED for one that the array lacks */
} gw_field;

/** Flags for gw_halo_init. Bit g stands for axis g of the grid, and is ignored if there is none. */
enum {
    GW_HALO_X = 1,
    GW_HALO_Y = 2,
    GW_HALO_Z = 4,
    GW_HALO_XYZ = 7,
    GW_HALO_CORNERS = 256,  /* also fill what lies in the halos of two or three axes */
    GW_HALO_ROW_MAJOR = 512 /* on all ranks, if the last axis is the fastest in memory, as in C */
};

/** Collective. A plan that fills the halos of `fields`. Those at the grid's edge are left alone. */
gw_status gw_halo_init(int64_t count, const gw_field *fields, int64_t field_size, int32_t flags,
                       int32_t tag, gw_comm cart, gw_request *plan);

/**
 * Collective and blocking: fill the halos of `fields`, whose views may borrow their memory. `cart`
 * keeps the plans of the last 32 kinds of call, which serve any arrays of the same types and
 * layouts and keep none alive. The ranks settle together which plan fits them all. Since 1.1.
 */
gw_status gw_halo_update(int64_t count, const gw_field *fields, int64_t field_size, int32_t flags,
                         gw_comm cart, gw_stream stream);

/**
 * Since 1.1. An array as a part of a global one: element (i0, i1, ...) of `view` has the global
 * index (first[0] + i0, first[1] + i1, ...). Global indices may start anywhere within +-2^60.
 */
typedef struct gw_box {
    uint32_t size;
    int32_t axes;        /* of `first`: 1 or more, and as many as the view has */
    const gw_view *view; /* null, or empty, for no box */
    int64_t first[GW_MAX_AXES];
} gw_box;

/** Flags for gw_redistribute_init. */
enum { GW_BOXES_ALLOW_HOLES = 1 };

/**
 * Collective. A plan that fills the box that each rank wants from those that the ranks have, for
 * each of `count` fields. `have` or `want` may be null. A rank without any box may pass 0 as
 * `count`. Wanted elements beyond the edge of what the ranks have are left alone, and those that
 * lie in place aren't touched. What a rank has is read before what it wants is written, so the two
 * may share memory.
 *
 * `period` has the global length along each periodic axis, and 0 along the others. `period_axes` is
 * 0, or the number of axes of the field that has most; the other fields take the first values.
 *
 * Any failure is the same on all ranks. GW_ERR_OVERLAP: two ranks have one element, or two wanted
 * boxes overlap. GW_ERR_MISMATCH: the ranks differ in `count`, `period`, `flags` or a field's type
 * or axes; or, without GW_BOXES_ALLOW_HOLES, no rank has some element within the edges or the
 * period. Since 1.1.
 */
gw_status gw_redistribute_init(int64_t count, const gw_box *have, const gw_box *want,
                               int64_t box_size, int32_t period_axes, const int64_t *period,
                               int32_t flags, int32_t tag, gw_comm comm, gw_request *plan);

/* ---- The symmetric heap --------------------------------------------------------------------- */

/*
 * Memory that the ranks of a node can read and write in each other. An allocation has the same
 * offset on every rank, so a place in a peer is named by that place in this rank's own heap.
 */

/**
 * Collective. Make a heap with room for `bytes` on each rank, of GW_MEMORY_HOST or of
 * GW_MEMORY_DEVICE on the current device. A failure on any rank is the same error on all.
 */
gw_status gw_heap_create(gw_comm comm, gw_memory memory, int64_t bytes, gw_heap *heap);

/**
 * Collective, with the same errors on all ranks. Take `bytes`, rounded up to a multiple of 256 and
 * aligned to that. They are zero on every rank when the call returns on any.
 *
 * `buffer` is an ordinary buffer, which keeps the heap's memory alive. Its room is used again once
 * all ranks have released it. Like hipFree, this call may wait for the device.
 */
gw_status gw_heap_allocate(gw_heap heap, int64_t bytes, void **base, gw_buffer *buffer);

/** Where this process sees `rank`'s copy of `local`; null if that rank is on another node. */
gw_status gw_heap_address(gw_heap heap, const void *local, int32_t rank, void **address);

/**
 * What a kernel needs to reach its peers: see gangway_device.h. It covers one node, whose ranks are
 * numbered in the communicator's order. It stays valid while the heap or any allocation is alive.
 */
typedef struct gw_heap_context {
    uint32_t size;
    int32_t rank, ranks; /* within the node */
    int32_t reserved;
    char *base;         /* of this rank's heap */
    char *const *peers; /* the base of each rank's; this table lies in the heap's own memory */
    uint64_t *arrivals; /* the rest is private to gangway_device.h */
    uint64_t *barriers;
    char *scratch;
    int64_t scratch_bytes;
} gw_heap_context;

gw_status gw_heap_get_context(gw_heap heap, gw_heap_context *context);

/*
 * One-sided calls. `remote` and `word` lie in this rank's heap, and stand for the same place in
 * `rank`'s. A rank on another node is GW_ERR_UNSUPPORTED; GW_PROC_NULL moves nothing. `local` is a
 * view of any memory with the same type and count. A word is aligned to 8 bytes.
 *
 * Each runs after the work already on `stream`, and later work there sees its result. If the heap
 * and `local` are both on the GPU it is queued, the host does not wait, and `local` needs a buffer
 * handle. Otherwise, and with GW_STREAM_NONE or GW_STREAM_ALL, it returns when it is complete.
 *
 * A peer may rely on the data once it has seen a later signal, add or barrier from that stream.
 */

gw_status gw_put(const gw_view *local, const gw_view *remote, int32_t rank, gw_heap heap,
                 gw_stream stream);
gw_status gw_get(const gw_view *local, const gw_view *remote, int32_t rank, gw_heap heap,
                 gw_stream stream);

/** Put, and then set `word` to `value`. Both views may be null, to signal alone. */
gw_status gw_put_signal(const gw_view *local, const gw_view *remote, uint64_t *word, uint64_t value,
                        int32_t rank, gw_heap heap, gw_stream stream);

/** Add `value` to `word`, wrapping round. Like a signal, it follows the puts before it. */
gw_status gw_atomic_add(uint64_t *word, int64_t value, int32_t rank, gw_heap heap,
                        gw_stream stream);

/**
 * Wait until this rank's own `word` is at least `value`. As with enqueued calls, the program must
 * be free of deadlock if this blocked the host, and where a stream can't be held it does.
 */
gw_status gw_signal_wait(const uint64_t *word, uint64_t value, gw_heap heap, gw_stream stream);

/** Make all that was written before it on `stream` visible to peers before what is written after.
 */
gw_status gw_heap_fence(gw_heap heap, gw_stream stream);

/**
 * Collective. Later work on `stream` sees what every rank wrote before its own call. It waits as
 * gw_signal_wait does, and blocks the host if the heap spans several nodes.
 */
gw_status gw_heap_barrier(gw_heap heap, gw_stream stream);

/* ---- Routes --------------------------------------------------------------------------------- */

typedef int32_t gw_route;
enum {
    GW_ROUTE_NONE = 0,   /* nothing moved on this side */
    GW_ROUTE_DIRECT = 1, /* MPI got the caller's own pointer */
    GW_ROUTE_PACKED = 2, /* packed where the data lives, then handed to MPI */
    GW_ROUTE_STAGED = 3 /* through pinned host memory, because MPI can't take GPU memory for this */
};

/** The routes of the transfer that this thread started last. */
gw_status gw_route_last(gw_route *send, gw_route *recv);

/** "none", "direct", "packed" or "staged". Any thread. */
const char *gw_route_name(gw_route route);

/**
 * Free idle scratch memory, and released communicators and heaps, and restart "scratch.peak". A
 * device heap goes once every peer has done this too. Like hipFree, it may wait for the device.
 */
gw_status gw_scratch_trim(void);

/* ---- The plain protocol --------------------------------------------------------------------- */

/*
 * For layers under programs that call MPI themselves. The layer makes the one MPI call that the
 * program asked for, so a peer need not use Gangway, and requests, statuses, operators and error
 * handlers stay MPI's own. Gangway only brings each side to its wire, which is memory that this MPI
 * can take in that call, and back:
 *
 *     gw_plain_begin -> MPI's call on the wires, until it is complete -> gw_plain_end
 *
 * All of it is local. Several threads may each use a handle at once, if MPI allows them to call it.
 */

typedef gw_handle gw_plain;

/* The next two structs come in long arrays. They have no size, and will never grow. */

/** A stretch of view number `view`, in bytes of the order in which its elements travel. */
typedef struct gw_block {
    int64_t view; /* or -1 for room on the wire that MPI leaves alone, as for MPI_PROC_NULL */
    int64_t first;
    int64_t bytes;
} gw_block;

/** One of MPI's buffer arguments, or one peer's share of it. */
typedef struct gw_items {
    int64_t offset; /* in bytes from the buffer's address */
    int64_t count;
    uint64_t datatype; /* the C handle, converted to an integer; it may be freed after the call */
    int64_t idle;      /* not 0 if they have room on the wire, but MPI leaves it alone */
} gw_items;

/**
 * What a call reads, or what it writes: the `items` in turn, else the `blocks`, else the whole
 * views. They lie on the wire in that order, without gaps, and all that are on a GPU are packed by
 * one launch. Gangway doesn't look for overlaps among them.
 *
 * With `items` there is one view, which only names the memory: the buffer's address is `offset`
 * bytes into it. If it borrows 0 `bytes`, its bounds are unknown, and `base` may be MPI_BOTTOM.
 */
typedef struct gw_side {
    uint32_t size;
    int32_t displaced; /* not 0 if MPI could take the blocks of its one view where they are */
    const gw_view *views;
    int64_t view_count;
    int64_t view_size;
    const gw_block *blocks;
    int64_t block_count;
    const gw_items *items;
    int64_t item_count;
} gw_side;

enum { GW_SEND_AS_GIVEN = 1, GW_RECV_AS_GIVEN = 2 };

/**
 * What to hand MPI. A side that is `as_given` keeps all the program's arguments. Any other gets its
 * wire, which is never null, with the same counts, the datatypes of gw_wire_datatype, and
 * displacements that leave no gaps. Only a reduction's `items` keep their gaps and their datatype.
 */
typedef struct gw_wires {
    uint32_t size;
    int32_t as_given; /* made of GW_SEND_AS_GIVEN and GW_RECV_AS_GIVEN */
    gw_route send_route;
    gw_route recv_route;
    void *send;
    void *recv;
    int64_t send_bytes;
    int64_t recv_bytes;
} gw_wires;

/**
 * A committed datatype with the type signature of `datatype` and no gaps, which may be `datatype`
 * itself, and their size. It lasts as long as `datatype` does; don't free it. Since 1.1.
 */
gw_status gw_wire_datatype(uint64_t datatype, uint64_t *dense, int64_t *bytes);

/* The kinds of call that MPIs treat differently. */
enum {
    GW_PLAIN_MESSAGE = 0,        /* point to point */
    GW_PLAIN_MOVE = 1,           /* a collective without an operator, or a buffered send */
    GW_PLAIN_REDUCE = 2,         /* a blocking reduce, allreduce or scan */
    GW_PLAIN_REDUCE_SCATTER = 3, /* blocking */
    GW_PLAIN_IREDUCE = 4         /* the nonblocking and persistent forms of the last two */
};

enum {
    /*
     * MPI reads and writes `recv`, as with MPI_IN_PLACE or in MPI_Sendrecv_replace. `send` must be
     * null, and both wires are the same.
     */
    GW_PLAIN_IN_PLACE = 1,
    GW_PLAIN_ON_HOST = 2, /* the CPU will touch the wires, as a user's operator does */
    /*
     * `recv` may get a message from this very rank: its source is this rank or any, or the call is
     * an all-to-all or a neighbourhood collective. Describe `send` then even if it is on the host.
     */
    GW_PLAIN_FROM_SELF = 4,
    GW_PLAIN_NO_RESULT = 8 /* `recv` must stay as it is, as on rank 0 of an exclusive scan */
};

/**
 * Whether a layer that sees only addresses need look at the MPI call that this thread is making:
 * not if it is Gangway's own, nor while no GPU runtime is running, unless GANGWAY_REPORT is on. It
 * loads nothing, and needs no gw_init. Any thread. Since 1.1.
 */
gw_status gw_plain_wanted(int32_t *wanted);

/**
 * Choose the routes of a call of that `kind`, pack and stage `send` after the work on `stream`, and
 * return once MPI may be given `wires`. A side may be null. `name` is for messages and the log.
 *
 * Views may borrow their memory, which must then last until the call has ended. Since 1.1.
 */
gw_status gw_plain_begin(const char *name, int32_t kind, int32_t flags, const gw_side *send,
                         const gw_side *recv, gw_stream stream, gw_wires *wires, gw_plain *plain);

/**
 * The same in two steps, for a persistent request. The wires are the same at every start, and
 * gw_plain_end leaves the handle open. While they are on a GPU, enqueued calls block. Since 1.1.
 */
gw_status gw_plain_init(const char *name, int32_t kind, int32_t flags, const gw_side *send,
                        const gw_side *recv, gw_wires *wires, gw_plain *plain);
gw_status gw_plain_start(gw_plain plain, gw_stream stream);

/**
 * Once MPI has finished with the wires: unpack the first `bytes` of the receive wire, or all of it
 * if it is shorter, and return when `recv` is complete. Pass 0 if MPI failed or cancelled the call.
 * A handle from gw_plain_begin is released, also after a failure.
 *
 * gw_release ends a call without unpacking; MPI must have finished then too. Since 1.1.
 */
gw_status gw_plain_end(gw_plain plain, int64_t bytes);

/**
 * How many sides of this process's plain calls, and how many bytes, have taken a route for one
 * reason. `index` counts from 0; past the last, `route` is GW_ROUTE_NONE. Any thread. Since 1.1.
 */
gw_status gw_plain_usage(int32_t index, gw_route *route, const char **reason, int64_t *sides,
                         int64_t *bytes);

/**
 * Copy the bytes of `side` to the start of `packed`, or back, after the work on `stream`, and
 * return when that is done. Either may be on a GPU, but all of the side must be, or none of it. It
 * must not overlap `packed`. Since 1.1.
 */
gw_status gw_pack(const gw_side *side, const gw_view *packed, gw_stream stream);
gw_status gw_unpack(const gw_view *packed, const gw_side *side, gw_stream stream);

#ifdef __cplusplus
}
#endif

#endif
