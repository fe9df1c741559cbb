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

#pragma GCC visibility push(hidden)

/* The optional arguments of stat.inc, and a stream after them; null when absent. */
#define STAT     int32_t *stat, const Descriptor *errmsg
#define TRAILING STAT, const Descriptor *stream

#define ALWAYS_INLINE     static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

typedef enum Mode { MODE_BLOCKING, MODE_NONBLOCKING, MODE_PERSISTENT, MODE_ENQUEUED } Mode;

typedef struct Held {
    gw_handle handle;
    struct Held *next;
} Held;

typedef struct Call {
    const char *name;
    gw_comm comm;
    gw_stream stream;
    gw_status status;
    Mode mode;
    gw_request *request; /* where the mode has one */
    Held *held;          /* made for this call; what they name outlives it if a request needs it */
    void *overflow;      /* a list of the scratch blocks that did not fit in `scratch` */
    size_t scratch_used;
    int64_t scratch[256];
} Call;

/** Evaluate a call of the C ABI and record its failure, unless `call` has failed already. */
#define RUN(call, expression) ((void)((call)->status == GW_OK && call_check(call, expression)))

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

/** Where an integer or a type(MPI_Comm) keeps MPI's handle; null for anything else. */
int32_t *call_mpi_handle(Call *call, const char *name, const Descriptor *handle);

/** A scalar of any integer kind. */
int64_t call_integer(Call *call, const char *name, const Descriptor *scalar);

/** One that is not negative. */
int64_t call_natural(Call *call, const char *name, const Descriptor *scalar);

/** The first `length` integers of a scalar or a vector of any kind; null if it is absent. */
const int64_t *call_integers(Call *call, const char *name, const Descriptor *list, int64_t length);

/** Likewise for logicals, as 0 or 1. */
int32_t *call_flags(Call *call, const char *name, const Descriptor *list, int64_t length);

/** Write back what call_flags returned, unless that was null. */
void assign_flags(const Descriptor *list, const int32_t *flags, int64_t length);

/** The address of a contiguous vector with at least `length` elements; null if it is absent. */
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
    if (LIKELY(comm->version == CFI_VERSION && comm->rank == 0 && comm->type == CFI_type_struct &&
               comm->elem_len == sizeof(gw_comm)))
        return *(const gw_comm *)comm->base_addr;
    return call_foreign_comm(call, name, comm);
}

/** call_natural, or `absent`. */
static inline int64_t call_count(Call *call, const char *name, const Descriptor *count,
                                 int64_t absent)
{
    return count ? call_natural(call, name, count) : absent;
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

/** Clean up, and report through `stat`. A failure without `stat` ends the job. */
static inline void call_end(Call *call, STAT)
{
    if (!LIKELY(call->status == GW_OK && !call->held && !call->overflow))
        call_clean_up(call, stat, errmsg);
    else if (stat)
        *stat = GW_OK;
}

/* The module's type(gw_envelope) keeps room for what later versions add, and hides the size. */
#define ENVELOPE_BYTES 64
_Static_assert(sizeof(gw_envelope) <= ENVELOPE_BYTES, "a gw_envelope must fit the module's");

static inline gw_envelope *sized(gw_envelope *envelope)
{
    if (envelope)
        envelope->size = sizeof *envelope;
    return envelope;
}

#pragma GCC visibility pop

#endif
