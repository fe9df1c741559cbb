#include "mpi/module/native.h"

static int native_source(int32_t source)
{
    return source == GW_ANY_SOURCE ? MPI_ANY_SOURCE : source;
}

static int native_tag(int32_t tag)
{
    return tag == GW_ANY_TAG ? MPI_ANY_TAG : tag;
}

/* NOLINTBEGIN(bugprone-macro-parentheses,clang-analyzer-optin.mpi.MPI-Checker) */
#define POST(suffix, count, type)                                                                  \
    (how == SENDING ? MPI_Isend##suffix(m->data, count, type, m->peer, m->tag, comm, request)      \
     : how == SYNCHRONOUS                                                                          \
         ? MPI_Issend##suffix(m->data, count, type, m->peer, m->tag, comm, request)                \
     : matched ? MPI_Imrecv##suffix(m->data, count, type, matched, request)                        \
               : MPI_Irecv##suffix(m->data, count, type, native_source(m->peer),                   \
                                   native_tag(m->tag), comm, request))

enum how { SENDING, SYNCHRONOUS, RECEIVING };

/* One that needs a large count, or a datatype. */
NEVER_INLINE int post_unusual(enum how how, const struct mpi_message *m, MPI_Comm comm,
                              MPI_Message *matched, MPI_Request *request)
{
    MPI_Datatype type = native_type(m->type);
#if MPI_VERSION >= 4
    if (m->runs == 0 && LARGE_COUNTS)
        return POST(_c, m->count, type);
#endif
    bool kept = m->runs > 0 && (type = shape_find(m));
    if (!kept)
        TRY_MPI(m->runs > 0 ? shape_make(m, &type, &kept) : large_type(m->count, type, 0, &type));
    int code = POST(, 1, type);
    if (!kept)
        MPI_Type_free(&type);
    return code;
}

ALWAYS_INLINE int post(enum how how, const struct mpi_message *m, MPI_Comm comm,
                       MPI_Message *matched, MPI_Request *request)
{
    if (UNLIKELY(m->runs > 0 || m->count > INT_MAX))
        return post_unusual(how, m, comm, matched, request);
    return POST(, (int)m->count, native_type(m->type));
}

static int isend(const struct mpi_message *message, mpi_handle comm, mpi_handle *request)
{
    MPI_Request native = MPI_REQUEST_NULL;
    TRY_MPI(post(SENDING, message, COMM(comm), NULL, &native));
    *request = (mpi_handle)native;
    return MPI_SUCCESS;
}

static int issend(const struct mpi_message *message, mpi_handle comm, mpi_handle *request)
{
    MPI_Request native = MPI_REQUEST_NULL;
    TRY_MPI(post(SYNCHRONOUS, message, COMM(comm), NULL, &native));
    *request = (mpi_handle)native;
    return MPI_SUCCESS;
}

static int irecv(const struct mpi_message *message, mpi_handle comm, const mpi_handle *matched,
                 mpi_handle *request)
{
    MPI_Request native = MPI_REQUEST_NULL;
    MPI_Message match = matched ? (MPI_Message)*matched : MPI_MESSAGE_NULL;
    TRY_MPI(post(RECEIVING, message, COMM(comm), matched ? &match : NULL, &native));
    *request = (mpi_handle)native;
    return MPI_SUCCESS;
}

/*
 * ob1 overruns a receive only by fetching a message straight into contiguous memory. So it is given
 * the memory twice, one copy on top of the other, and has to unpack, which heeds the length. The
 * standard forbids such an overlap, but only a message that is too long reaches it.
 */
static int irecv_guarded(const struct mpi_message *m, mpi_handle handle, const mpi_handle *taken,
                         mpi_handle *request)
{
    static char sink;
    struct mpi_message one_byte;
    if (UNLIKELY(m->count == 0)) {
        one_byte = (struct mpi_message){&sink, 1, GW_U8, m->peer, .tag = m->tag};
        m = &one_byte;
    }
    MPI_Comm comm = COMM(handle);
    MPI_Message match = taken ? (MPI_Message)*taken : MPI_MESSAGE_NULL;
    MPI_Request native = MPI_REQUEST_NULL;
    MPI_Datatype type = shape_find(m);
    bool kept = true;
    if (UNLIKELY(!type))
        TRY_MPI(shape_make(m, &type, &kept));
    int code = taken ? MPI_Imrecv(m->data, 2, type, &match, &native)
                     : MPI_Irecv(m->data, 2, type, native_source(m->peer), native_tag(m->tag), comm,
                                 &native);
    if (code == MPI_SUCCESS)
        *request = (mpi_handle)native;
    if (!kept)
        MPI_Type_free(&type);
    return code;
}

/* The makers' ABIs fix these fields. Asking MPI would take a twentieth of a small transfer. */
static int64_t bytes_of(const MPI_Status *status)
{
#if defined(OPEN_MPI) && !defined(STANDARD_ABI)
    return (int64_t)status->_ucount;
#elif defined(MPICH) && !defined(STANDARD_ABI)
    return (int64_t)((unsigned)status->count_hi_and_cancelled >> 1) << 32 |
           (unsigned)status->count_lo;
#else
    MPI_Count bytes = 0;
    MPI_Get_elements_x(status, MPI_BYTE, &bytes);
    return bytes;
#endif
}

static void read_status(const MPI_Status *status, gw_envelope *envelope)
{
    envelope->source = status->MPI_SOURCE;
    envelope->tag = status->MPI_TAG;
    envelope->bytes = bytes_of(status);
}

static int complete(mpi_handle *request, bool wait, bool may_be_cancelled, gw_envelope *envelope)
{
    MPI_Request native = (MPI_Request)*request;
    MPI_Status status = {0};
    int done = 1;
    int cancelled = 0;
    int code = wait ? MPI_Wait(&native, &status) : MPI_Test(&native, &done, &status);
    if (UNLIKELY(handlers_may_swallow))
        code = errors_recall(code);
    if (code == MPI_SUCCESS && !done)
        return code;
    *request = (mpi_handle)MPI_REQUEST_NULL;
    if (may_be_cancelled)
        MPI_Test_cancelled(&status, &cancelled);
    if (envelope && cancelled)
        envelope->cancelled = true;
    else if (envelope)
        read_status(&status, envelope);
    return code;
}

/* Open MPI raises a request's error when that is waited for or tested, but not when it is freed. */
static int complete_quietly(mpi_handle *request, bool wait, bool may_be_cancelled, int64_t room,
                            gw_envelope *envelope)
{
    MPI_Request native = (MPI_Request)*request;
    MPI_Status status = {0};
    int done = 0;
    int cancelled = 0;
    do {
        if (MPI_Request_get_status(native, &done, &status) != MPI_SUCCESS)
            return complete(request, wait, may_be_cancelled, envelope);
    } while (wait && !done);
    if (!done)
        return MPI_SUCCESS;
    if (may_be_cancelled)
        MPI_Test_cancelled(&status, &cancelled);
    if (cancelled || bytes_of(&status) <= room)
        return complete(request, true, may_be_cancelled, envelope);
    read_status(&status, envelope);
    *request = (mpi_handle)MPI_REQUEST_NULL;
    return MPI_Request_free(&native);
}
/* NOLINTEND(bugprone-macro-parentheses,clang-analyzer-optin.mpi.MPI-Checker) */

static int probe(int32_t source, int32_t tag, mpi_handle handle, bool wait, bool *found,
                 mpi_handle *matched, gw_envelope *envelope)
{
    MPI_Comm comm = COMM(handle);
    MPI_Message match = MPI_MESSAGE_NULL;
    MPI_Status status;
    int flag = 1;
    source = native_source(source);
    tag = native_tag(tag);
    if (matched)
        TRY_MPI(wait ? MPI_Mprobe(source, tag, comm, &match, &status)
                     : MPI_Improbe(source, tag, comm, &flag, &match, &status));
    else
        TRY_MPI(wait ? MPI_Probe(source, tag, comm, &status)
                     : MPI_Iprobe(source, tag, comm, &flag, &status));
    *found = flag;
    if (flag && matched)
        *matched = (mpi_handle)match;
    if (flag)
        read_status(&status, envelope);
    return MPI_SUCCESS;
}

static int cancel(mpi_handle request)
{
    MPI_Request native = (MPI_Request)request;
    return MPI_Cancel(&native);
}

void export_messages(struct mpi_module *module)
{
    module->isend = isend;
    module->issend = issend;
    module->irecv = irecv;
    module->irecv_guarded = irecv_guarded;
    module->probe = probe;
    module->complete = complete;
    module->complete_quietly = complete_quietly;
    module->shapes_free = shapes_free;
    module->cancel = cancel;
}
