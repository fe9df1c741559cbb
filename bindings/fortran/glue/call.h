/*
 * One call from Fortran: its arguments, its scratch memory and its outcome.
 *
 * A call keeps its first failure, and the functions that read arguments do nothing harmful after
 * one. So an entry point reads them all, RUNs the C call, and always leaves through call_end.
 *
 * What every call does is inline, at the end of this file: a small transfer takes MPI only a few
 * hundred nanoseconds.
 */
#ifndef GWF_CALL_H
#define GWF_CALL_H

#include <gangway.h>
#include <stdbool.h>

#include "descriptor.h"
#include "origins.h"

#pragma GCC visibility push(hidden)

/* The optional arguments of stat.inc, and a stream after them; null when absent. */
#define STAT     const Descriptor *stat, const Descriptor *errmsg
#define TRAILING STAT, const Descriptor *stream

#define ALWAYS_INLINE     static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

typedef enum Mode { MODE_BLOCKING, MODE_NONBLOCKING, MODE_PERSISTENT, MODE_ENQUEUED } Mode;

typedef struct Held {
    gw_handle handle;
    struct Held *next;
} Held;

/* What C has written, on its way to a variable whose kind may be another. */
#define NO_RESULT INT32_MIN
typedef struct Results {
    const Descriptor *variable;
    int64_t length;
    struct Results *next;
    int32_t values[];
} Results;

/* The requests or the message that a call was given, if any came from an MPI communicator. */
typedef struct Watched {
    const gw_handle *now; /* the program's variables, which the call may set to null */
    int64_t count;
    gw_handle before[];
} Watched;

typedef struct Call {
    const char *name;
    gw_comm comm;
    gw_stream stream;
    gw_status status;
    Mode mode;
    gw_request *request; /* where the mode has one, or else the message that a probe matches */
    Origin origin;       /* the MPI communicator whose error handler decides about a failure */
    Watched *watched;
    Results *results;
    Held *held;     /* made for this call; what they name outlives it if a request needs it */
    void *overflow; /* a list of the scratch blocks that did not fit in `scratch` */
    size_t scratch_used;
    int64_t scratch[256];
} Call;

/** Evaluate a call of the C ABI and record its failure, unless `call` has failed already. */
#define RUN(call, expression) ((void)((call)->status == GW_OK && call_check(call, expression)))

/**
 * RUN for a call that other ranks wait for, and that gw_comm_refuse doesn't serve. After a failure
 * it makes the call `refused`, whose arguments the library rejects in its own way.
 */
#define RUN_TOGETHER(call, expression, refused)                                                    \
    ((void)((call)->status == GW_OK ? call_check(call, expression) : (refused) == GW_OK))

/** The whole body of an entry point that has only a communicator, `call.comm`, to translate. */
#define FORWARD_ON(comm, function, ...)                                                            \
    Call call;                                                                                     \
    call_begin(&call, #function, comm, NULL);                                                      \
    RUN(&call, function(__VA_ARGS__));                                                             \
    call_end(&call, stat, errmsg)

#define FORWARD(function, ...) FORWARD_ON(NULL, function, __VA_ARGS__)

void call_fail(Call *call, gw_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/** Fail as the C library just has. */
void call_relay(Call *call, gw_status status) __attribute__((cold));

/** Make the other ranks of a transfer or a halo plan fail as this call has. */
void call_refuse(Call *call, bool blocking) __attribute__((cold));

/** Take the origin of the first of `handles` that has one, and forget those that the call ends. */
void call_watch(Call *call, const gw_handle *handles, int64_t count);

/** It is the handle at `index` among those that has failed. */
void call_blame(Call *call, int64_t index);

/** call_end for a call that has failed, or holds something. */
void call_clean_up(Call *call, STAT);

/** Release `handle` when the call ends. */
void call_hold(Call *call, gw_handle handle);

/** Give `view` a buffer handle until the call ends. */
void call_wrap(Call *call, gw_view *view);

/** Memory until the call ends; null once it has failed. */
void *call_scratch(Call *call, size_t bytes);

/** call_comm for anything but a type(gw_comm) of this compiler. */
gw_comm call_foreign_comm(Call *call, const char *name, const Descriptor *comm);

gw_stream call_stream(Call *call, const Descriptor *stream);

/** The handle of an MPI communicator, which becomes the call's origin unless that has one. */
int32_t call_mpi_comm(Call *call, const char *name, const Descriptor *comm);

void call_require_length(Call *call, const char *name, const Descriptor *list, int64_t length);

/** The first `length` logicals of a scalar or a vector, as 0 or 1; null if it is absent. */
int32_t *call_flags(Call *call, const char *name, const Descriptor *list, int64_t length);

/** Write back what call_flags returned, unless that was null. */
void assign_flags(const Descriptor *list, const int32_t *flags, int64_t length);

/** The address of a vector that is declared contiguous, and has at least `length` elements; null if
 * it is absent, or after a failure. */
void *call_vector(Call *call, const char *name, const Descriptor *vector, int64_t length);

/** A C string without the trailing blanks; null if it is absent. */
const char *call_text(Call *call, const Descriptor *text);

/** Assign as Fortran does: cut, or padded with blanks. */
void assign_text(const Descriptor *to, const char *from);

static inline bool call_check(Call *call, gw_status status)
{
    if (status != GW_OK)
        call_relay(call, status);
    return status == GW_OK;
}

static inline gw_comm call_comm(Call *call, const char *name, const Descriptor *comm)
{
    if (LIKELY(comm->version == CFI_VERSION && descriptor_is_handle(comm)))
        return *(const gw_comm *)comm->base_addr;
    return call_foreign_comm(call, name, comm);
}

/** Give `view` a buffer handle, if the call's mode uses it after the call has returned. */
static inline gw_view *call_keep(Call *call, gw_view *view)
{
    if (!LIKELY(call->mode == MODE_BLOCKING))
        call_wrap(call, view);
    return view;
}

/** `comm` and `stream` may be null. */
ALWAYS_INLINE void call_begin(Call *call, const char *name, const Descriptor *comm,
                              const Descriptor *stream)
{
    call->name = name;
    call->status = GW_OK;
    call->mode = MODE_BLOCKING;
    call->request = NULL;
    call->origin.known = false;
    call->watched = NULL;
    call->results = NULL;
    call->held = NULL;
    call->overflow = NULL;
    call->scratch_used = 0;
    call->comm = comm ? call_comm(call, "comm", comm) : GW_NULL;
    call->stream = stream ? call_stream(call, stream) : GW_STREAM_ALL;
}

/** Make it a call of another mode than the blocking one. `request` may be null. */
static inline void call_set_mode(Call *call, Mode mode, gw_request *request)
{
    call->mode = mode;
    call->request = request;
    if (request)
        *request = GW_NULL;
}

/**
 * Clean up, and report through `stat`. A failure first goes to the error handler of the call's
 * origin, and without `stat` ends the job.
 */
static inline void call_end(Call *call, STAT)
{
    if (!LIKELY(call->status == GW_OK && !call->held && !call->overflow && !call->results &&
                !call->origin.known && !call->watched && (!stat || descriptor_is_int32(stat))))
        call_clean_up(call, stat, errmsg);
    else if (stat)
        *(int32_t *)stat->base_addr = GW_OK;
}

/* The module's type(gw_envelope) keeps room for what later versions add, and hides the size. */
#define ENVELOPE_BYTES 64
_Static_assert(sizeof(gw_envelope) <= ENVELOPE_BYTES, "a gw_envelope must fit the module's");

static inline gw_envelope *sized(gw_envelope *envelope)
{
    if (envelope)
        *envelope = (gw_envelope){sizeof *envelope, .source = GW_ANY_SOURCE, .tag = GW_ANY_TAG};
    return envelope;
}

#pragma GCC visibility pop

#endif
