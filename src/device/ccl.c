#include "device/ccl.h"

#include "base/log.h"
#include "device/ccl_abi.h"
#include "device/device.h"
#include "device/functions.h"
#include "device/toolkit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct functions {
    NCCL_FUNCTIONS(DECLARE)
    NCCL_OPTIONAL_FUNCTIONS(DECLARE)
} nccl;

static const struct binding bindings[] = {NCCL_FUNCTIONS(REQUIRED)
                                              NCCL_OPTIONAL_FUNCTIONS(OPTIONAL)};

static const struct flavour {
    const char *name, *prefix, *file, *remedy;
    const char *runtime_symbol;
} flavours[VENDORS] = {
    [VENDOR_AMD] = {"RCCL", "librccl", "librccl.so.1", "load your ROCm module or set ROCM_PATH",
                    "hipRuntimeGetVersion"},
    [VENDOR_NVIDIA] = {"NCCL", "libnccl", "libnccl.so.2", "load your NCCL module",
                       "cuDriverGetVersion"},
};

static char name[32];
static _Atomic bool loaded;

static gw_status check(const char *function, int code)
{
    if (code == NCCL_OK)
        return GW_OK;
    const char *detail = nccl.ncclGetLastError ? nccl.ncclGetLastError(NULL) : NULL;
    return fail(GW_ERR_DEVICE, "%s failed: %s (%d); %s", function, nccl.ncclGetErrorString(code),
                code, detail && *detail ? detail : "NCCL_DEBUG=WARN shows more");
}

#define NCCL(function, ...) check(#function, nccl.function(__VA_ARGS__))

static gw_status bind(const struct flavour *flavour, void *library)
{
    const char *missing = library_bind(library, bindings, COUNT_OF(bindings), &nccl);
    if (missing)
        return fail(GW_ERR_UNSUPPORTED, "%s has no %s; Gangway needs %s 2.10.3 or later",
                    flavour->file, missing, flavour->name);

    /* Our streams would mean nothing to it. NCCL links no driver, so this finds nothing there. */
    Dl_info info;
    void *theirs = dlsym(library, flavour->runtime_symbol);
    if (theirs && theirs != dlsym(gpu->library, flavour->runtime_symbol) && dladdr(theirs, &info))
        return fail(GW_ERR_UNSUPPORTED,
                    "%s is linked with %s, but %s %d.%d is in use; put the %s of that installation "
                    "first in LD_LIBRARY_PATH",
                    flavour->file, info.dli_fname, gpu->name, gpu->major, gpu->minor,
                    flavour->name);

    int version = 0;
    TRY(NCCL(ncclGetVersion, &version));
    if (version < NCCL_OLDEST)
        return fail(GW_ERR_UNSUPPORTED, "%s has the version code %d; Gangway needs 2.10.3 or later",
                    flavour->name, version);
    snprintf(name, sizeof name, "%s %d.%d.%d", flavour->name, version / NCCL_VERSION_MAJOR_UNIT,
             version % NCCL_VERSION_MAJOR_UNIT / NCCL_VERSION_MINOR_UNIT,
             version % NCCL_VERSION_MINOR_UNIT);
    LOG(LOG_INIT, "%s", name);
    return GW_OK;
}

static gw_status load(void)
{
    const struct flavour *flavour = &flavours[gpu->vendor];
    void *library = toolkit_present(flavour->prefix, "ncclCommInitRank");
    if (!library)
        library = toolkit_open(gpu->vendor, &flavour->file, 1,
                               dlsym(gpu->library, flavour->runtime_symbol));
    if (!library)
        return fail(GW_ERR_UNSUPPORTED,
                    "%s was not found%s; %s, or add its folder to LD_LIBRARY_PATH", flavour->file,
                    toolkit_complaint(), flavour->remedy);
    gw_status status = bind(flavour, library);
    if (status != GW_OK)
        dlclose(library);
    loaded = status == GW_OK;
    return status;
}

gw_status ccl_require(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (loaded)
        return GW_OK;
    TRY(device_require());
    pthread_mutex_lock(&lock);
    gw_status status = loaded ? GW_OK : load();
    pthread_mutex_unlock(&lock);
    return status;
}

const char *ccl_name(void)
{
    return name;
}

struct arithmetic {
    int type, op;
    size_t bytes; /* of what the library counts */
};

/*
 * Its min and max of floats drop a NaN and leave the sign of zero to chance. It has no 16-bit
 * integers and no logical or bitwise operators, but on 0 and 1 "and" is min and "or" is max.
 */
static bool translate(gw_type type, gw_op op, struct arithmetic *arithmetic)
{
    enum { SUM = 1 << NCCL_SUM, REAL = SUM | 1 << NCCL_PROD };
    enum { ORDER = 1 << NCCL_MIN | 1 << NCCL_MAX, INTEGER = REAL | ORDER };
    static const struct {
        int type;
        unsigned ops;
        size_t bytes;
    } types[] = {
        [GW_I8] = {NCCL_I8, INTEGER, 1},   [GW_U8] = {NCCL_U8, INTEGER, 1},
        [GW_I32] = {NCCL_I32, INTEGER, 4}, [GW_U32] = {NCCL_U32, INTEGER, 4},
        [GW_I64] = {NCCL_I64, INTEGER, 8}, [GW_U64] = {NCCL_U64, INTEGER, 8},
        [GW_F16] = {NCCL_F16, REAL, 2},    [GW_BF16] = {NCCL_BF16, REAL, 2},
        [GW_F32] = {NCCL_F32, REAL, 4},    [GW_F64] = {NCCL_F64, REAL, 8},
        [GW_C32] = {NCCL_F32, SUM, 4},     [GW_C64] = {NCCL_F64, SUM, 8},
        [GW_BOOL] = {NCCL_U8, ORDER, 1},
    };
    if (type == GW_BOOL)
        op = op == GW_LAND || op == GW_BAND ? GW_MIN : op == GW_LOR || op == GW_BOR ? GW_MAX : op;
    int theirs = op == GW_SUM    ? NCCL_SUM
                 : op == GW_PROD ? NCCL_PROD
                 : op == GW_MIN  ? NCCL_MIN
                 : op == GW_MAX  ? NCCL_MAX
                                 : -1;
    if (theirs < 0 || type < 0 || type >= (gw_type)COUNT_OF(types) ||
        !(types[type].ops >> theirs & 1))
        return false;
    *arithmetic = (struct arithmetic){types[type].type, theirs, types[type].bytes};
    return true;
}

bool ccl_reduces(gw_type type, gw_op op)
{
    struct arithmetic unused;
    return translate(type, op, &unused);
}

gw_status ccl_make_id(struct ccl_id *id)
{
    struct nccl_id made;
    _Static_assert(sizeof made == sizeof *id, "an id must fit");
    TRY(NCCL(ncclGetUniqueId, &made));
    memcpy(id, &made, sizeof made);
    return GW_OK;
}

gw_status ccl_join(const struct ccl_id *id, int32_t rank, int32_t ranks, struct ccl_member *member)
{
    struct nccl_id shared;
    memcpy(&shared, id, sizeof shared);
    return NCCL(ncclCommInitRank, &member->comm, ranks, shared, rank);
}

void ccl_leave(const struct ccl_member *member)
{
    int32_t previous = 0;
    if (device_enter(member->device, &previous) == GW_OK)
        nccl.ncclCommDestroy(member->comm);
    device_leave(previous);
}

/* Both ends of an empty message leave it out. */
static gw_status add_message(struct ccl_message m, void *comm, void *stream)
{
    if (m.bytes == 0)
        return GW_OK;
    return m.sends ? NCCL(ncclSend, m.data, (size_t)m.bytes, NCCL_U8, m.peer, comm, stream)
                   : NCCL(ncclRecv, m.data, (size_t)m.bytes, NCCL_U8, m.peer, comm, stream);
}

/* Also after a failure, or the thread's later calls would join this group. */
static gw_status end_group(gw_status status)
{
    int code = nccl.ncclGroupEnd();
    return status != GW_OK ? status : check("ncclGroupEnd", code);
}

static gw_status exchange_with(int peer, const struct ccl_call *call, void *comm, void *stream)
{
    struct ccl_block out = call->send_blocks[peer];
    struct ccl_block in = call->recv_blocks[peer];
    TRY(add_message((struct ccl_message){(char *)call->send + out.start, out.bytes, peer, true},
                    comm, stream));
    return add_message((struct ccl_message){(char *)call->recv + in.start, in.bytes, peer, false},
                       comm, stream);
}

static gw_status alltoall(const struct ccl_call *call, void *comm, void *stream)
{
    gw_status status = check("ncclGroupStart", nccl.ncclGroupStart());
    TRY(status);
    for (int peer = 0; peer < call->ranks && status == GW_OK; peer++)
        status = exchange_with(peer, call, comm, stream);
    return end_group(status);
}

gw_status ccl_queue_messages(const struct ccl_message *messages, int32_t count,
                             const struct ccl_member *member, gw_stream stream)
{
    gw_status status = check("ncclGroupStart", nccl.ncclGroupStart());
    TRY(status);
    for (int32_t i = 0; i < count && status == GW_OK; i++)
        status = add_message(messages[i], member->comm, stream_native(stream));
    return end_group(status);
}

static gw_status reduce(const struct ccl_call *call, void *comm, void *stream)
{
    struct arithmetic a;
    if (!translate(call->type, call->op, &a))
        return fail(GW_ERR_UNSUPPORTED, "%s doesn't have this operator for this type", name);
    size_t count = (size_t)call->bytes / a.bytes;
    if (call->kind == CCL_REDUCE)
        return NCCL(ncclReduce, call->send, call->recv, count, a.type, a.op, call->root, comm,
                    stream);
    if (call->kind == CCL_ALLREDUCE)
        return NCCL(ncclAllReduce, call->send, call->recv, count, a.type, a.op, comm, stream);
    return NCCL(ncclReduceScatter, call->send, call->recv, count, a.type, a.op, comm, stream);
}

gw_status ccl_queue(const struct ccl_call *call, const struct ccl_member *member, gw_stream stream)
{
    void *theirs = member->comm;
    size_t bytes = (size_t)call->bytes;
    stream = stream_native(stream);
    if (call->kind == CCL_ALLTOALL)
        return alltoall(call, theirs, stream);
    if (bytes == 0)
        return GW_OK;
    if (call->kind == CCL_BCAST)
        return NCCL(ncclBroadcast, call->send, call->recv, bytes, NCCL_U8, call->root, theirs,
                    stream);
    if (call->kind == CCL_ALLGATHER)
        return NCCL(ncclAllGather, call->send, call->recv, bytes, NCCL_U8, theirs, stream);
    return reduce(call, theirs, stream);
}
