/* Collectives, sends and receives: checked at the call, and run in stream order. */
#include "ccl/ccl.h"

#include <stdlib.h>
#include <string.h>

struct operation {
    enum call call;
    struct terms terms; /* the root of a send or receive is 0 */
    int peer;
    struct place send, recv; /* empty where this rank has no such buffer */
    char *input, *output;
};

/* One call, or one group of them. */
struct batch {
    struct work work;
    const struct comm *comm;
    int count;
    struct operation operations[];
};

static _Thread_local struct {
    int depth;
    ncclResult_t error;
    ncclComm_t comm;
    void *stream;
    int count;
    struct operation *operations;
} group;

bool in_group(void)
{
    return group.depth > 0;
}

static size_t block_bytes(const struct operation *operation)
{
    return (size_t)operation->terms.count * type_bytes[operation->terms.type];
}

static bool is_message(const struct operation *operation)
{
    return operation->terms.call == CALL_ncclSend;
}

static bool reduces(enum call call)
{
    return call == CALL_ncclReduce || call == CALL_ncclAllReduce || call == CALL_ncclReduceScatter;
}

static bool gives(const struct operation *operation, int rank)
{
    return operation->call == CALL_ncclBroadcast ? rank == operation->terms.root
                                                 : operation->call != CALL_ncclRecv;
}

static bool gets(const struct operation *operation, int rank)
{
    return operation->call == CALL_ncclReduce ? rank == operation->terms.root
                                              : operation->call != CALL_ncclSend;
}

/* Running ------------------------------------------------------------------------------------- */

/* Round a ring that ends at rank 0, which is not rank order. */
static void fold(const struct comm *comm, const struct operation *operation, char *blocks)
{
    size_t bytes = block_bytes(operation);
    char *total = blocks + (size_t)(1 % comm->ranks) * bytes;
    for (int step = 2; step <= comm->ranks; step++)
        combine(total, blocks + (size_t)(step % comm->ranks) * bytes,
                (size_t)operation->terms.count, (int)operation->terms.type,
                (int)operation->terms.op);
    memcpy(operation->output, total, bytes);
}

static void run_collective(const struct comm *comm, const struct operation *operation)
{
    enum call call = operation->call;
    size_t bytes = block_bytes(operation);
    bool folds = reduces(call) && gets(operation, comm->rank);
    char *blocks = folds ? sim_resize(NULL, (size_t)comm->ranks * bytes) : operation->output;
    struct leg legs[2 * MAX_RANKS];
    for (int peer = 0; peer < comm->ranks; peer++) {
        struct leg *out = &legs[2 * peer], *in = out + 1;
        *out = *in = (struct leg){.peer = peer, .terms = operation->terms};
        out->sends = true;
        if (gives(operation, comm->rank) && gets(operation, peer)) {
            out->data = operation->input + (call == CALL_ncclReduceScatter ? peer * bytes : 0);
            out->bytes = bytes;
        }
        if (gives(operation, peer) && gets(operation, comm->rank)) {
            in->data = blocks + (call == CALL_ncclBroadcast ? 0 : peer * bytes);
            in->bytes = bytes;
        }
    }
    link_move(comm, legs, 2 * comm->ranks);
    if (folds) {
        fold(comm, operation, blocks);
        free(blocks);
    }
}

static void run_batch(struct work *work)
{
    struct batch *batch = (struct batch *)work;
    struct operation *first = batch->operations, *end = first + batch->count;
    struct leg *legs = sim_new((size_t)batch->count * sizeof *legs);
    int messages = 0;
    for (struct operation *each = first; each < end; each++) {
        each->input = place_bytes(&each->send, call_name_of(each->call));
        each->output = place_bytes(&each->recv, call_name_of(each->call));
    }
    pthread_mutex_unlock(&sim_mutex);
    for (const struct operation *each = first; each < end; each++) {
        bool sends = each->call == CALL_ncclSend;
        if (is_message(each))
            legs[messages++] = (struct leg){.peer = each->peer,
                                            .sends = sends,
                                            .terms = each->terms,
                                            .data = sends ? each->input : each->output,
                                            .bytes = block_bytes(each)};
        else
            run_collective(batch->comm, each);
    }
    link_move(batch->comm, legs, messages);
    pthread_mutex_lock(&sim_mutex);
    for (const struct operation *each = first; each < end; each++) {
        place_release(&each->send);
        place_release(&each->recv);
    }
    free(legs);
}

/* Queueing ------------------------------------------------------------------------------------ */

/* The first message each way between two ranks makes both hosts wait for each other. */
static void connect_group(struct comm *comm)
{
    bool wanted[2][MAX_RANKS] = {{false}};
    for (const struct operation *each = group.operations; each < group.operations + group.count;
         each++)
        if (is_message(each))
            wanted[each->call == CALL_ncclSend][each->peer] = true;
    pthread_mutex_unlock(&sim_mutex);
    link_connect(comm, wanted);
    pthread_mutex_lock(&sim_mutex);
}

static ncclResult_t submit_group(void)
{
    struct comm *comm;
    struct stream *stream;
    TRY(comm_find(group.comm, &comm));
    if (comm->in_call)
        sim_abort("two threads use one communicator at once");
    comm->in_call = true;
    connect_group(comm);
    comm->in_call = false;
    if (stream_find(group.stream, &stream) != hipSuccess)
        return WARN(ncclUnhandledCudaError, "stream %p was destroyed or never made", group.stream);
    if (stream->device != comm->device)
        return WARN(ncclUnhandledCudaError, "the stream is of device %d but the communicator of %d",
                    stream->device, comm->device);
    int unmatched = 0;
    for (const struct operation *each = group.operations; each < group.operations + group.count;
         each++)
        if (is_message(each) && each->peer == comm->rank)
            unmatched += each->call == CALL_ncclSend ? 1 : -1;
    if (unmatched)
        return WARN(ncclInvalidUsage, "a send to self and its receive must be in one group");

    size_t bytes = (size_t)group.count * sizeof *group.operations;
    struct batch *batch = sim_new(sizeof *batch + bytes);
    /* Other ranks wait for it, and a communicator's work runs in order on any streams. */
    batch->work = (struct work){
        .after = comm->last, .run = run_batch, .runner = WAITER, .signals_host = true};
    batch->comm = comm;
    batch->count = group.count;
    memcpy(batch->operations, group.operations, bytes);
    comm->last = stream_push(stream, &batch->work);
    return ncclSuccess;
}

static ncclResult_t end_group(void)
{
    if (--group.depth > 0)
        return ncclSuccess;
    ncclResult_t result = group.error || group.count == 0 ? group.error : submit_group();
    for (int i = 0; i < group.count && result != ncclSuccess; i++) {
        place_release(&group.operations[i].send);
        place_release(&group.operations[i].recv);
    }
    free(group.operations);
    memset(&group, 0, sizeof group);
    return result;
}

/* The real library checks this only on request; its kernel faults instead. */
static ncclResult_t find_buffer(const struct comm *comm, const void *pointer, size_t bytes,
                                size_t alignment, struct place *place)
{
    if (bytes == 0)
        return ncclSuccess;
    const struct allocation *memory = memory_find(pointer);
    if (!memory || memory->released || memory->kind == MEMORY_REGISTERED ||
        bytes > memory->bytes - memory_offset(memory, pointer))
        return WARN(ncclInvalidArgument, "a kernel cannot reach %zu bytes at %p: it is %s", bytes,
                    pointer, memory_describe(pointer));
    if (!memory->host && memory->device != comm->device)
        return WARN(ncclInvalidArgument, "%p is on device %d but the communicator on %d", pointer,
                    memory->device, comm->device);
    if ((uintptr_t)pointer % alignment != 0)
        return WARN(ncclInvalidArgument, "%p is not aligned for its type", pointer);
    *place = (struct place){(struct allocation *)memory, (char *)pointer};
    return ncclSuccess;
}

static ncclResult_t find_buffers(const struct comm *comm, struct operation *operation,
                                 const char *send, const char *recv)
{
    size_t block = block_bytes(operation), alignment = type_bytes[operation->terms.type];
    bool scatters = operation->call == CALL_ncclReduceScatter;
    bool gathers = operation->call == CALL_ncclAllGather;
    size_t send_bytes = gives(operation, comm->rank) ? block * (scatters ? comm->ranks : 1) : 0;
    size_t recv_bytes = gets(operation, comm->rank) ? block * (gathers ? comm->ranks : 1) : 0;
    TRY(find_buffer(comm, send, send_bytes, alignment, &operation->send));
    TRY(find_buffer(comm, recv, recv_bytes, alignment, &operation->recv));

    uintptr_t from = (uintptr_t)send, to = (uintptr_t)recv, own = block * comm->rank;
    bool in_place = from + (scatters ? own : 0) == to + (gathers ? own : 0);
    if (send_bytes && recv_bytes && !in_place && from < to + recv_bytes && to < from + send_bytes)
        return WARN(ncclInvalidArgument, "%p and %p overlap, and are not in place",
                    (const void *)send, (const void *)recv);
    return ncclSuccess;
}

static bool overlap(const struct place *a, size_t a_bytes, const struct place *b, size_t b_bytes)
{
    return a->allocation && a->allocation == b->allocation && a->pointer < b->pointer + b_bytes &&
           b->pointer < a->pointer + a_bytes;
}

/* The messages of a group move at the same time. */
static ncclResult_t check_messages(const struct comm *comm, const struct operation *added)
{
    size_t bytes = block_bytes(added);
    for (const struct operation *each = group.operations; each < group.operations + group.count;
         each++) {
        size_t other = block_bytes(each);
        bool own_copy = added->peer == comm->rank && each->peer == comm->rank &&
                        added->send.pointer == each->recv.pointer &&
                        added->recv.pointer == each->send.pointer;
        if (!own_copy && (overlap(&added->recv, bytes, &each->recv, other) ||
                          overlap(&added->recv, bytes, &each->send, other) ||
                          overlap(&added->send, bytes, &each->recv, other)))
            return WARN(ncclInvalidArgument, "a receive overlaps another buffer of its group");
    }
    return ncclSuccess;
}

static ncclResult_t add(struct operation operation, const void *send, void *recv, ncclComm_t handle,
                        void *stream)
{
    struct comm *comm;
    const struct terms *terms = &operation.terms;
    TRY(ccl_enter(operation.call));
    TRY(comm_find(handle, &comm));
    int64_t other = is_message(&operation) ? operation.peer : terms->root;
    if (other < 0 || other >= comm->ranks)
        return WARN(ncclInvalidArgument, "there is no rank %ld of %d", other, comm->ranks);
    if (terms->type < 0 || terms->type > ncclBfloat16 || terms->op < 0 || terms->op > ncclMin)
        return WARN(ncclInvalidArgument, "the stand-in lacks type %ld or operator %ld", terms->type,
                    terms->op);
    if (current_device != comm->device)
        return WARN(ncclInvalidUsage, "device %d is current, but the communicator is on %d",
                    current_device, comm->device);
    if (group.count > 0 && (handle != group.comm || stream != group.stream))
        return WARN(ncclInvalidUsage, "the stand-in takes one communicator and stream in a group");
    if (terms->count == 0 && !is_message(&operation))
        return ncclSuccess;
    TRY(find_buffers(comm, &operation, send, recv));
    if (is_message(&operation))
        TRY(check_messages(comm, &operation));

    place_retain(&operation.send);
    place_retain(&operation.recv);
    group.comm = handle;
    group.stream = stream;
    group.operations = sim_resize(group.operations, (size_t)++group.count * sizeof operation);
    group.operations[group.count - 1] = operation;
    return ncclSuccess;
}

/* A call by itself is a group of one. `rank` is the root or the peer. */
static ncclResult_t enqueue(enum call call, const void *send, void *recv, size_t count, int type,
                            int op, int rank, ncclComm_t comm, void *stream)
{
    LOCKED;
    bool message = call == CALL_ncclSend || call == CALL_ncclRecv;
    struct operation operation = {
        .call = call,
        .terms = {message ? CALL_ncclSend : call, (int64_t)count, type, op, message ? 0 : rank},
        .peer = rank,
    };
    group.depth++;
    ncclResult_t result = add(operation, send, recv, comm, stream);
    if (result != ncclSuccess)
        group.error = result;
    ncclResult_t ended = end_group();
    return result != ncclSuccess ? result : ended;
}

ncclResult_t hipsim_ncclGroupStart(void)
{
    ENTER_CCL(ncclGroupStart);
    group.depth++;
    return ncclSuccess;
}

ncclResult_t hipsim_ncclGroupEnd(void)
{
    LOCKED;
    ncclResult_t injected = ccl_enter(CALL_ncclGroupEnd);
    if (!in_group())
        return WARN(ncclInvalidUsage, "not in a group call");
    if (injected)
        group.error = injected;
    return end_group();
}

ncclResult_t hipsim_ncclSend(const void *send, size_t count, int type, int peer, ncclComm_t comm,
                             void *stream)
{
    return enqueue(CALL_ncclSend, send, NULL, count, type, 0, peer, comm, stream);
}

ncclResult_t hipsim_ncclRecv(void *recv, size_t count, int type, int peer, ncclComm_t comm,
                             void *stream)
{
    return enqueue(CALL_ncclRecv, NULL, recv, count, type, 0, peer, comm, stream);
}

ncclResult_t hipsim_ncclBroadcast(const void *send, void *recv, size_t count, int type, int root,
                                  ncclComm_t comm, void *stream)
{
    return enqueue(CALL_ncclBroadcast, send, recv, count, type, 0, root, comm, stream);
}

ncclResult_t hipsim_ncclAllGather(const void *send, void *recv, size_t count, int type,
                                  ncclComm_t comm, void *stream)
{
    return enqueue(CALL_ncclAllGather, send, recv, count, type, 0, 0, comm, stream);
}

ncclResult_t hipsim_ncclReduce(const void *send, void *recv, size_t count, int type, int op,
                               int root, ncclComm_t comm, void *stream)
{
    return enqueue(CALL_ncclReduce, send, recv, count, type, op, root, comm, stream);
}

ncclResult_t hipsim_ncclAllReduce(const void *send, void *recv, size_t count, int type, int op,
                                  ncclComm_t comm, void *stream)
{
    return enqueue(CALL_ncclAllReduce, send, recv, count, type, op, 0, comm, stream);
}

ncclResult_t hipsim_ncclReduceScatter(const void *send, void *recv, size_t count, int type, int op,
                                      ncclComm_t comm, void *stream)
{
    return enqueue(CALL_ncclReduceScatter, send, recv, count, type, op, 0, comm, stream);
}
