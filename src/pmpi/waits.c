/* The calls that start, complete and free requests, on any mix of the layer's and MPI's own. */
#include "pmpi/report.h"
#include "pmpi/requests.h"

#define ON_STACK 16

/* The requests of one call, with their records. */
struct batch {
    int count;
    const MPI_Request *requests;
    struct record **records;
    MPI_Status *statuses; /* the program's, or stand-ins */
    int code;             /* MPI's */
    int own_code;         /* of the first that failed in the layer */
    MPI_Comm own_comm;
    struct arena arena;
    struct record *few_records[ON_STACK];
    MPI_Status few_statuses[ON_STACK];
};

static bool is_plain_business(void)
{
    return (requests_known | requests_orphaned) == 0 || !layer_is_wanted();
}

/* `statuses` is null if the program wants none. A failure has been raised. */
static int batch_open(struct batch *batch, int count, const MPI_Request *requests,
                      MPI_Status *statuses)
{
    batch->count = count = requests && count > 0 ? count : 0;
    batch->requests = requests;
    batch->code = batch->own_code = MPI_SUCCESS;
    batch->arena = (struct arena){0};
    batch->records = batch->few_records;
    batch->statuses = statuses ? statuses : batch->few_statuses;
    if (count > ON_STACK)
        batch->records = arena_take(&batch->arena, (size_t)count, sizeof(struct record *));
    if (count > ON_STACK && !statuses)
        batch->statuses = arena_take(&batch->arena, (size_t)count, sizeof *statuses);
    if (!batch->records || !batch->statuses) {
        arena_free(batch->arena);
        return layer_raise(MPI_COMM_WORLD, layer_error(MPI_ERR_NO_MEM, "out of memory for a wait"));
    }
    requests_take(count, requests, batch->records);
    return MPI_SUCCESS;
}

static int note(struct batch *batch, const struct record *record, int code)
{
    if (code != MPI_SUCCESS && batch->own_code == MPI_SUCCESS) {
        batch->own_code = code;
        batch->own_comm = record->pending.comm;
    }
    return code;
}

/* Request number `index` is complete, with `code`. Returns that, or the layer's own failure. */
static int settle(struct batch *batch, int index, const MPI_Status *status, int code)
{
    struct record *record = index >= 0 && index < batch->count ? batch->records[index] : NULL;
    if (!record)
        return code;
    int own = note(batch, record, request_end(record, code == MPI_SUCCESS ? status : NULL));
    return code == MPI_SUCCESS ? own : code;
}

static int batch_close(struct batch *batch)
{
    requests_return(batch->count, batch->requests, batch->records);
    arena_free(batch->arena);
    requests_tend_orphans();
    if (batch->own_code != MPI_SUCCESS)
        layer_raise(batch->own_comm, batch->own_code);
    return batch->code == MPI_SUCCESS ? batch->own_code : batch->code;
}

/* Of a call that completes one request, or none if `index` is MPI_UNDEFINED. */
static int close_with_one(struct batch *batch, int index)
{
    settle(batch, index, batch->statuses, batch->code);
    return batch_close(batch);
}

/* Of one that has completed `count`: those of `indices`, or if that is null the first. */
static int close_with_many(struct batch *batch, int count, const int *indices)
{
    int class = MPI_SUCCESS;
    if (batch->code != MPI_SUCCESS)
        NATIVE(Error_class)(batch->code, &class);
    bool in_status = class == MPI_ERR_IN_STATUS;
    for (int i = 0; (class == MPI_SUCCESS || in_status) && i < count; i++) {
        MPI_Status *status = &batch->statuses[i];
        int code = in_status ? status->MPI_ERROR : MPI_SUCCESS;
        if (code != MPI_ERR_PENDING)
            code = settle(batch, indices ? indices[i] : i, status, code);
        if (code != MPI_SUCCESS && batch->code == MPI_SUCCESS) {
            batch->code = MPI_ERR_IN_STATUS;
            for (int k = 0; k < count; k++)
                batch->statuses[k].MPI_ERROR = MPI_SUCCESS;
        }
        if (code != MPI_SUCCESS)
            status->MPI_ERROR = code;
    }
    return batch_close(batch);
}

#define ONE(status)    ((status) == MPI_STATUS_IGNORE ? NULL : (status))
#define MANY(statuses) ((statuses) == MPI_STATUSES_IGNORE ? NULL : (statuses))

/*
 * The body of a call whose last parameter is for statuses, and whose others follow `result`. That
 * closes `batch`. MPI sets the outputs unless it refuses the arguments, so they start out empty.
 */
#define COMPLETE(name, count, requests, given, KIND, prepare, result, ...)                         \
    __typeof__(&MPI_##name) native = NATIVE(name);                                                 \
    if (is_plain_business())                                                                       \
        return native(__VA_ARGS__, given);                                                         \
    struct batch batch;                                                                            \
    TRY(batch_open(&batch, count, requests, KIND(given)));                                         \
    prepare;                                                                                       \
    batch.code = native(__VA_ARGS__, batch.statuses);                                              \
    return result

#define CLEAR(output) ((output) ? (void)(*(output) = MPI_UNDEFINED) : (void)0)
#define VALUE(output) ((output) ? *(output) : MPI_UNDEFINED)
#define IS_SET(flag)  ((flag) && *(flag) != 0 && *(flag) != MPI_UNDEFINED)

INTERPOSE(Wait, MPI_Request *request, MPI_Status *status)
{
    COMPLETE(Wait, 1, request, status, ONE, , close_with_one(&batch, 0), request);
}

INTERPOSE(Test, MPI_Request *request, int *flag, MPI_Status *status)
{
    COMPLETE(Test, 1, request, status, ONE, CLEAR(flag),
             close_with_one(&batch, IS_SET(flag) ? 0 : MPI_UNDEFINED), request, flag);
}

INTERPOSE(Request_get_status, MPI_Request request, int *flag, MPI_Status *status)
{
    COMPLETE(Request_get_status, 1, &request, status, ONE, CLEAR(flag),
             close_with_one(&batch, IS_SET(flag) ? 0 : MPI_UNDEFINED), request, flag);
}

INTERPOSE(Waitany, int count, MPI_Request *requests, int *index, MPI_Status *status)
{
    COMPLETE(Waitany, count, requests, status, ONE, CLEAR(index),
             close_with_one(&batch, VALUE(index)), count, requests, index);
}

INTERPOSE(Waitall, int count, MPI_Request *requests, MPI_Status *statuses)
{
    COMPLETE(Waitall, count, requests, statuses, MANY, , close_with_many(&batch, count, NULL),
             count, requests);
}

#define ANY(name, REQUESTS)                                                                        \
    INTERPOSE(name, int count, REQUESTS requests, int *index, int *flag, MPI_Status *status)       \
    {                                                                                              \
        COMPLETE(name, count, requests, status, ONE, CLEAR(index),                                 \
                 close_with_one(&batch, VALUE(index)), count, requests, index, flag);              \
    }

/* With a failure, MPICH completes some although the flag says that not all are. */
#define ALL(name, REQUESTS)                                                                        \
    INTERPOSE(name, int count, REQUESTS requests, int *flag, MPI_Status *statuses)                 \
    {                                                                                              \
        COMPLETE(name, count, requests, statuses, MANY, CLEAR(flag),                               \
                 close_with_many(&batch, IS_SET(flag) || batch.code ? count : 0, NULL), count,     \
                 requests, flag);                                                                  \
    }

#define SOME(name, REQUESTS)                                                                       \
    INTERPOSE(name, int count, REQUESTS requests, int *done, int *indices, MPI_Status *statuses)   \
    {                                                                                              \
        COMPLETE(name, count, requests, statuses, MANY, CLEAR(done),                               \
                 close_with_many(&batch, VALUE(done), indices), count, requests, done, indices);   \
    }

ANY(Testany, MPI_Request *)
ALL(Testall, MPI_Request *)
SOME(Testsome, MPI_Request *)
SOME(Waitsome, MPI_Request *)

ANY(Request_get_status_any, const MPI_Request *)
ALL(Request_get_status_all, const MPI_Request *)
SOME(Request_get_status_some, const MPI_Request *)

static int start(struct record *record)
{
    struct pending *pending = &record->pending;
    /* It is for MPI to refuse a request that can't be started. */
    if (record->active || !pending->persistent)
        return MPI_SUCCESS;
    for (size_t i = 0; i < COUNT_OF(pending->plains); i++)
        if (pending->plains[i])
            TRY(layer_check(pending->name, gw_plain_start(pending->plains[i], GW_STREAM_NONE)));
    report_start(pending);
    record->active = true;
    return MPI_SUCCESS;
}

static int start_all(int count, MPI_Request *requests, bool one)
{
    struct batch batch;
    int started = 0;
    TRY(batch_open(&batch, count, requests, NULL));
    for (; started < batch.count && batch.own_code == MPI_SUCCESS; started++)
        if (batch.records[started])
            note(&batch, batch.records[started], start(batch.records[started]));
    if (batch.own_code == MPI_SUCCESS)
        batch.code = one ? NATIVE(Start)(requests) : NATIVE(Startall)(count, requests);
    while (batch.own_code != MPI_SUCCESS && started > 0)
        settle(&batch, --started, NULL, batch.own_code);
    /* Open MPI may put another request in the place of one that it is still working on. */
    for (int i = 0; i < batch.count; i++)
        if (batch.records[i])
            batch.records[i]->request = requests[i];
    return batch_close(&batch);
}

INTERPOSE(Start, MPI_Request *request)
{
    return is_plain_business() ? NATIVE(Start)(request) : start_all(1, request, true);
}

INTERPOSE(Startall, int count, MPI_Request *requests)
{
    return is_plain_business() ? NATIVE(Startall)(count, requests)
                               : start_all(count, requests, false);
}

INTERPOSE(Request_free, MPI_Request *request)
{
    struct record *record = NULL;
    int code = MPI_SUCCESS;
    if (is_plain_business() || !request || !requests_take(1, request, &record))
        return NATIVE(Request_free)(request);
    if (record->active) {
        *request = MPI_REQUEST_NULL;
        request_orphan(record);
    } else {
        code = NATIVE(Request_free)(request);
        requests_return(1, request, &record);
    }
    requests_tend_orphans();
    return code;
}

INTERPOSE(Comm_free, MPI_Comm *comm)
{
    if (requests_known > 0 && comm)
        requests_forget_comm(*comm);
    return NATIVE(Comm_free)(comm);
}

INTERPOSE(Finalize, void)
{
    requests_test_orphans(true);
    report_print();
    return NATIVE(Finalize)();
}
