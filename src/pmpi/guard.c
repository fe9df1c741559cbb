#include "pmpi/guard.h"

#include "pmpi/operand.h"

#include <pthread.h>
#include <string.h>

#define TABLE_BITS 8

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A solver receives the same few lengths in every step, so the first datatypes are kept. */
static struct {
    int64_t bytes;
    MPI_Datatype type;
} kept[1 << TABLE_BITS];

static int make(int64_t bytes, MPI_Datatype *guard)
{
    const int block = 1 << 30;
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    MPI_Datatype whole = MPI_DATATYPE_NULL;
    TRY(NATIVE(Type_contiguous)(block, MPI_BYTE, parts));
    int code = NATIVE(Type_create_struct)(2, (int[]){(int)(bytes / block), (int)(bytes % block)},
                                          (MPI_Aint[]){0, bytes - bytes % block}, parts, &whole);
    NATIVE(Type_free)(parts);
    TRY(code);
    code = NATIVE(Type_create_resized)(whole, 0, 0, guard);
    NATIVE(Type_free)(&whole);
    return code == MPI_SUCCESS ? NATIVE(Type_commit)(guard) : code;
}

int guard_receive(struct call *call)
{
    static _Atomic int overruns = -1;
    struct buffer *buffer = &call->sides[RECV];
    int64_t bytes = call->pending.bytes;
    int code = MPI_SUCCESS;
    if (overruns < 0)
        overruns = layer_fact("mpi.overruns");
    if (!overruns || (call->has_source && call->source == MPI_PROC_NULL))
        return MPI_SUCCESS;
    if ((call->is_split = call_is_replacement(call))) {
        void *copy = call_array(call, 1, (size_t)bytes, &code);
        TRY(code);
        call->sides[SEND].address = memcpy(copy, buffer->address, (size_t)bytes);
    }
    call->pending.asks_status = true;
    size_t slot = (uint64_t)bytes * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TABLE_BITS);
    pthread_mutex_lock(&lock);
    if (kept[slot].bytes == 0 && (code = make(bytes, &kept[slot].type)) == MPI_SUCCESS)
        kept[slot].bytes = bytes;
    bool is_kept = kept[slot].bytes == bytes;
    buffer->type = kept[slot].type;
    pthread_mutex_unlock(&lock);
    buffer->count = 2;
    if (code == MPI_SUCCESS && !is_kept)
        code = make(bytes, &buffer->type);
    call->owns_guard = code == MPI_SUCCESS && !is_kept;
    return code;
}

#if MPI_VERSION < 4
int MPI_Isendrecv(const void *, int, MPI_Datatype, int, int, void *, int, MPI_Datatype, int, int,
                  MPI_Comm, MPI_Request *);
#endif

int guard_exchange(struct call *call)
{
    const struct buffer *recv = &call->sides[RECV];
#define ARGUMENTS                                                                                  \
    call->sides[SEND].address, 1, recv->type, call->dest, call->tags[SEND], (void *)recv->address, \
        2, recv->type, call->source, call->tags[RECV], call->comm
    return call->request ? NATIVE(Isendrecv)(ARGUMENTS, call->request)
                         : NATIVE(Sendrecv)(ARGUMENTS, call->status);
}
