#include "mpi/module/native.h"

#include <stdatomic.h>
#include <string.h>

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
    bool kept = false;
    TRY_MPI(m->runs > 0 ? vector_type(m, &type, &kept) : large_type(m->count, type, 0, &type));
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

/*
 * Open MPI overruns a receive only by fetching a message straight into contiguous memory. So this
 * type has a gap, before one last byte. That costs less than half of what a matched probe does.
 */
static _Atomic(MPI_Datatype) fence;

static int make_fence(void)
{
    MPI_Datatype made = MPI_DATATYPE_NULL;
    TRY_MPI(MPI_Type_create_hindexed(2, (int[]){MPI_FENCED_BYTES, 1},
                                     (MPI_Aint[]){0, MPI_FENCED_BYTES + 1}, MPI_BYTE, &made));
    TRY_MPI(commit_type(&made));
    if (!atomic_compare_exchange_strong(&fence, &(MPI_Datatype){0}, made))
        MPI_Type_free(&made);
    return MPI_SUCCESS;
}

static int recv_fenced(const struct mpi_message *message, int64_t bytes, mpi_handle comm,
                       gw_envelope *envelope)
{
    char inbox[MPI_FENCED_BYTES + 2];
    MPI_Status status = {0};
    if (!fence)
        TRY_MPI(make_fence());
    int code = MPI_Recv(inbox, 1, fence, native_source(message->peer), native_tag(message->tag),
                        COMM(comm), &status);
    read_status(&status, envelope);
    TRY_MPI(code);
    if (envelope->bytes > bytes)
        return MPI_ERR_TRUNCATE;
    memcpy(message->data, inbox, (size_t)envelope->bytes);
    return MPI_SUCCESS;
}

static int complete(mpi_handle *request, bool wait, bool may_be_cancelled, gw_envelope *envelope)
{
    MPI_Request native = (MPI_Request)*request;
    MPI_Status status = {0};
    int done = 1;
    int cancelled = 0;
    int code = wait ? MPI_Wait(&native, &status) : MPI_Test(&native, &done, &status);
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
    module->recv_fenced = recv_fenced;
    module->probe = probe;
    module->complete = complete;
    module->cancel = cancel;
}
