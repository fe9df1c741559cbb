/*
 * A program written for Gangway 1.0. Never edit it: every later 1.x must run it as it is.
 *
 * It has its own copy of the declarations, as a binary or a binding does. Each struct that the
 * library writes is followed by a guard, which a library with larger structs must leave alone.
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint64_t handle;

typedef struct options {
    uint32_t size;
    int32_t thread_level;
    const char *mpi_library;
} options;

typedef struct view {
    uint32_t size;
    int32_t axes;
    int64_t type;
    handle buffer;
    void *base;
    int64_t bytes;
    int32_t memory, device;
    int64_t offset, extent[8], stride[8];
} view;

typedef struct envelope {
    uint32_t size;
    int32_t status, source, tag;
    int64_t bytes;
    int32_t cancelled, reserved;
} envelope;

typedef struct link {
    uint32_t size;
    int32_t peer;
    const view *send, *recv;
    int32_t send_tag, recv_tag;
} link;

typedef struct field {
    uint32_t size;
    int32_t first_axis;
    const view *array;
    int64_t width[3], overlap[3];
} field;

typedef struct context {
    uint32_t size;
    int32_t rank, ranks, reserved;
    char *base;
    char *const *peers;
    uint64_t rest[4];
} context;

typedef int32_t combine(const void *, void *, int64_t, void *);
typedef void hand_back(uint64_t);

enum { ERR_BOUNDS = 4, ERR_RANK = 7, RUNNING = 1, FINALIZED = 2, SERIALIZED = 3, CONGRUENT = 1 };
enum { HOST = 1, DEVICE = 4, I64 = 4, ANY = -1, HALO_X = 1 };
#define WORLD UINT64_C(0x0100000000000001)
#define SUM   UINT64_C(0x0400000000000001)
#define MIN   UINT64_C(0x0400000000000003)
#define MAX   UINT64_C(0x0400000000000004)
#define READY ((void *)(intptr_t)-1)

int32_t gw_version(void);
const char *gw_error_message(void);
const char *gw_status_name(int32_t);
int32_t gw_release(handle);
int32_t gw_init(const options *);
int32_t gw_finalize(void);
int32_t gw_state(int32_t *);
int32_t gw_abort(handle, int32_t);
int32_t gw_configure(const char *, const char *);
int32_t gw_query(const char *, int64_t, char *);
int32_t gw_malloc(int32_t, int64_t, void **);
int32_t gw_free(int32_t, void *);
int32_t gw_copy(void *, const void *, int64_t, void *);
int32_t gw_stream_create(void **);
int32_t gw_stream_destroy(void *);
int32_t gw_stream_synchronize(void *);
int32_t gw_buffer_wrap(void *, int64_t, int32_t, int32_t, uint64_t, hand_back *, handle *);
int32_t gw_owners_collect(int64_t, uint64_t *, int64_t *);
int32_t gw_view_dense(void *, int64_t, int32_t, const int64_t *, view *);
int32_t gw_view_slice(view *, int32_t, int64_t, int64_t, int64_t);
int32_t gw_comm_rank(handle, int32_t *);
int32_t gw_comm_size(handle, int32_t *);
int32_t gw_comm_dup(handle, handle *);
int32_t gw_comm_split(handle, int32_t, int32_t, handle *);
int32_t gw_comm_compare(handle, handle, int32_t *);
int32_t gw_cart_create(handle, int32_t, const int32_t *, const int32_t *, int32_t, handle *);
int32_t gw_cart_shift(handle, int32_t, int32_t, int32_t *, int32_t *);
int32_t gw_send(const view *, int32_t, int32_t, handle, void *);
int32_t gw_sendrecv(const view *, int32_t, int32_t, const view *, int32_t, int32_t, handle, void *,
                    envelope *);
int32_t gw_isend(const view *, int32_t, int32_t, handle, void *, handle *);
int32_t gw_irecv(const view *, int32_t, int32_t, handle, void *, handle *);
int32_t gw_mprobe(int32_t, int32_t, handle, handle *, envelope *);
int32_t gw_mrecv(const view *, handle *, void *, envelope *);
int32_t gw_wait(handle *, envelope *);
int32_t gw_waitall(int64_t, handle *, envelope *, int64_t);
int32_t gw_barrier(handle, void *);
int32_t gw_bcast(const view *, int32_t, handle, void *);
int32_t gw_scatter(const view *, const view *, int32_t, handle, void *);
int32_t gw_allgatherv(const view *, const view *, const int64_t *, const int64_t *, handle, void *);
int32_t gw_alltoallw(const view *, const view *, int64_t, handle, void *);
int32_t gw_op_create(combine *, void *, int64_t, int32_t, uint64_t, hand_back *, handle *);
int32_t gw_allreduce(const view *, const view *, handle, handle, void *);
int32_t gw_scan(const view *, const view *, handle, handle, void *);
int32_t gw_iallreduce(const view *, const view *, handle, handle, void *, handle *);
int32_t gw_allreduce_enqueue(const view *, const view *, handle, handle, void *, handle *);
int32_t gw_allreduce_init(const view *, const view *, handle, handle, handle *);
int32_t gw_start(handle, void *);
int32_t gw_run(handle, void *, envelope *);
int32_t gw_rebind(handle, int64_t, const view *, const view *, int64_t);
int32_t gw_exchange_init(int64_t, const link *, int64_t, int32_t, handle, handle *);
int32_t gw_halo_init(int64_t, const field *, int64_t, int32_t, int32_t, handle, handle *);
int32_t gw_heap_create(handle, int32_t, int64_t, handle *);
int32_t gw_heap_allocate(handle, int64_t, void **, handle *);
int32_t gw_heap_get_context(handle, context *);
int32_t gw_get(const view *, const view *, int32_t, handle, void *);
int32_t gw_put_signal(const view *, const view *, uint64_t *, uint64_t, int32_t, handle, void *);
int32_t gw_atomic_add(uint64_t *, int64_t, int32_t, handle, void *);
int32_t gw_signal_wait(const uint64_t *, uint64_t, handle, void *);
int32_t gw_heap_barrier(handle, void *);

#define RANKS 3
#define GUARD UINT64_C(0x5a5a5a5a5a5a5a5a)
#define GUARDED(type)                                                                              \
    struct {                                                                                       \
        type it;                                                                                   \
        uint64_t guard;                                                                            \
    }
#define EXPECT(condition) expect(condition, #condition)
#define OK(call)          expect((call) == 0, #call)

static handle comm;
static int32_t rank, left, right;

static void expect(int holds, const char *what)
{
    if (holds)
        return;
    printf("not ok %s (%s)\n", what, gw_error_message());
    fflush(stdout);
    gw_abort(WORLD, 1);
}

static view vector(int64_t *base, int64_t count)
{
    GUARDED(view) made = {.guard = GUARD};
    OK(gw_view_dense(base, I64, 1, &count, &made.it));
    EXPECT(made.guard == GUARD && made.it.size == 184 && made.it.stride[0] == 8);
    return made.it;
}

/* The caller releases its buffer. */
static view kept(int64_t *base, int64_t count)
{
    view made = vector(base, count);
    OK(gw_buffer_wrap(base, 8 * count, HOST, ANY, 0, NULL, &made.buffer));
    return made;
}

static void basics(void)
{
    char family[16];
    int32_t answer;
    handle part, buffer;
    EXPECT(gw_version() / 10000 == 1);
    OK(gw_configure("route", "auto"));
    OK(gw_query("mpi.family", sizeof family, family));
    EXPECT(strcmp(family, "openmpi") == 0 || strcmp(family, "mpich") == 0);
    EXPECT(gw_state(&answer) == 0 && answer == RUNNING);
    EXPECT(gw_comm_compare(comm, WORLD, &answer) == 0 && answer == CONGRUENT);
    OK(gw_comm_split(comm, rank, 0, &part));
    EXPECT(gw_comm_size(part, &answer) == 0 && answer == 1);
    OK(gw_release(part));

    int64_t count = 0;
    uint64_t owner = 0;
    view one = vector(&count, 1);
    EXPECT(gw_send(&one, RANKS, 0, comm, READY) == ERR_RANK && *gw_error_message());
    EXPECT(gw_view_slice(&one, 0, 0, 2, 1) == ERR_BOUNDS);
    EXPECT(strcmp(gw_status_name(ERR_BOUNDS), "GW_ERR_BOUNDS") == 0);
    OK(gw_buffer_wrap(family, sizeof family, HOST, ANY, 42, NULL, &buffer));
    OK(gw_release(buffer));
    EXPECT(gw_owners_collect(1, &owner, &count) == 0 && count == 1 && owner == 42);
}

static void messages(void)
{
    int64_t host[4] = {rank, -1, rank + 10, -1}, got[2] = {0};
    void *device, *stream;
    OK(gw_malloc(DEVICE, sizeof host, &device));
    OK(gw_stream_create(&stream));
    OK(gw_copy(device, host, sizeof host, stream));
    view even = {sizeof even, 1, I64, 0, device, sizeof host, DEVICE, ANY, 0, {2}, {16}};
    view odd = vector(device, 4);
    OK(gw_view_slice(&odd, 0, 3, 2, -2));
    GUARDED(envelope) told = {{.size = sizeof(envelope)}, GUARD};
    OK(gw_sendrecv(&even, right, 5, &odd, ANY, ANY, comm, stream, &told.it));
    OK(gw_copy(host, device, sizeof host, stream));
    EXPECT(host[0] == rank && host[1] == left + 10 && host[3] == left);
    EXPECT(told.guard == GUARD && told.it.source == left && told.it.tag == 5);
    OK(gw_stream_destroy(stream));
    OK(gw_free(DEVICE, device));

    view from = kept(host, 2), to = kept(got, 2);
    handle requests[2], message;
    struct {
        envelope each[2];
        uint64_t guard;
    } all = {.guard = GUARD};
    OK(gw_isend(&from, right, 1, comm, READY, &requests[0]));
    OK(gw_irecv(&to, left, 1, comm, READY, &requests[1]));
    OK(gw_waitall(2, requests, all.each, sizeof(envelope)));
    EXPECT(got[0] == left && !requests[1] && all.each[1].bytes == 16 && all.guard == GUARD);
    host[0] = rank + 20;
    OK(gw_isend(&from, right, 2, comm, READY, &requests[0]));
    OK(gw_mprobe(left, 2, comm, &message, NULL));
    OK(gw_mrecv(&to, &message, READY, NULL));
    OK(gw_wait(&requests[0], NULL));
    EXPECT(got[0] == left + 20 && !message);
    OK(gw_release(from.buffer));
    OK(gw_release(to.buffer));
}

static void collectives(void)
{
    int64_t mine = rank, each[RANKS], other[RANKS];
    const int64_t counts[RANKS] = {1, 1, 1}, starts[RANKS] = {2, 1, 0};
    view one = vector(&mine, 1), all = vector(each, RANKS), sends[RANKS], recvs[RANKS];
    OK(gw_allgatherv(&one, &all, counts, starts, comm, READY));
    EXPECT(each[0] == 2 && each[1] == 1 && each[2] == 0);
    EXPECT(gw_bcast(&one, 1, comm, READY) == 0 && mine == 1);
    EXPECT(gw_scatter(&all, &one, 0, comm, READY) == 0 && mine == 2 - rank);
    for (int r = 0; r < RANKS; r++) {
        each[r] = 10 * rank + r;
        sends[r] = vector(&each[r], 1);
        recvs[r] = vector(&other[r], 1);
    }
    OK(gw_alltoallw(sends, recvs, sizeof(view), comm, READY));
    EXPECT(other[0] == rank && other[1] == 10 + rank && other[2] == 20 + rank);
    OK(gw_barrier(comm, READY));
}

static int32_t keep_the_first(const void *in, void *inout, int64_t count, void *element_bytes)
{
    memcpy(inout, in, (size_t)count * *(size_t *)element_bytes);
    return 0;
}

static void reductions(void)
{
    static size_t element_bytes = 8;
    int64_t mine = rank + 1, result = 0;
    view from = vector(&mine, 1), to = vector(&result, 1);
    handle op;
    EXPECT(gw_allreduce(&from, &to, SUM, comm, READY) == 0 && result == 6);
    EXPECT(gw_scan(&from, &to, SUM, comm, READY) == 0 && 2 * result == mine * (mine + 1));
    OK(gw_op_create(keep_the_first, &element_bytes, I64, 0, 0, NULL, &op));
    EXPECT(gw_allreduce(&from, &from, op, comm, READY) == 0 && mine == 1);
    OK(gw_release(op));
}

static void modes(void)
{
    int64_t mine = rank + 1, result = 0, other = 0;
    view from = kept(&mine, 1), to = kept(&result, 1), elsewhere = kept(&other, 1);
    handle request;
    OK(gw_iallreduce(&from, &to, SUM, comm, READY, &request));
    EXPECT(gw_wait(&request, NULL) == 0 && result == 6);
    OK(gw_allreduce_enqueue(&from, &to, MAX, comm, NULL, NULL));
    EXPECT(gw_stream_synchronize(NULL) == 0 && result == 3);
    OK(gw_allreduce_init(&from, &to, MIN, comm, &request));
    OK(gw_start(request, READY));
    EXPECT(gw_wait(&request, NULL) == 0 && result == 1);
    OK(gw_rebind(request, 1, &to, &elsewhere, sizeof(view)));
    EXPECT(gw_run(request, READY, NULL) == 0 && other == 1);
    OK(gw_release(request));
    OK(gw_release(from.buffer));
    OK(gw_release(to.buffer));
    OK(gw_release(elsewhere.buffer));
}

static void plans(void)
{
    const int32_t dims = RANKS, periodic = 1;
    int32_t before, after;
    handle grid, plan;
    OK(gw_cart_create(comm, 1, &dims, &periodic, 0, &grid));
    EXPECT(gw_cart_shift(grid, 0, 1, &before, &after) == 0 && before == left && after == right);
    int64_t u[5] = {-1, -1, rank, -1, -1}, got[5] = {0};
    view whole = kept(u, 5), to = kept(got, 5);
    const field staggered = {0, 0, &whole, {1}, {3}};
    OK(gw_halo_init(1, &staggered, sizeof(field), HALO_X, ANY, grid, &plan));
    EXPECT(gw_run(plan, READY, NULL) == 0 && u[0] == left && u[1] == -1 && u[4] == right);
    OK(gw_release(plan));
    const link links[] = {{0, right, &whole, NULL, 4, 0}, {0, left, NULL, &to, 0, 4}};
    OK(gw_exchange_init(2, links, sizeof(link), 9, comm, &plan));
    EXPECT(gw_run(plan, READY, NULL) == 0 && got[2] == left && got[4] == rank);
    OK(gw_release(plan));
    OK(gw_release(grid));
    OK(gw_release(whole.buffer));
    OK(gw_release(to.buffer));
}

static void heap(void)
{
    handle memory, buffer;
    void *base;
    OK(gw_heap_create(comm, HOST, 4096, &memory));
    OK(gw_heap_allocate(memory, 24, &base, &buffer));
    uint64_t *words = base;
    int64_t mine = rank + 1;
    view local = vector(&mine, 1), slot = vector(base, 1);
    OK(gw_put_signal(&local, &slot, words + 1, 1, right, memory, READY));
    OK(gw_signal_wait(words + 1, 1, memory, READY));
    OK(gw_atomic_add(words + 2, mine, 0, memory, READY));
    OK(gw_heap_barrier(memory, READY));
    EXPECT(words[0] == (uint64_t)left + 1 && words[2] == (rank == 0 ? 6 : 0));
    EXPECT(gw_get(&local, &slot, left, memory, READY) == 0 && mine == right + 1);
    GUARDED(context) told = {{.size = sizeof(context)}, GUARD};
    OK(gw_heap_get_context(memory, &told.it));
    EXPECT(told.guard == GUARD && told.it.rank == rank && told.it.ranks == RANKS);
    EXPECT(*(int64_t *)(told.it.peers[right] + ((char *)base - told.it.base)) == rank + 1);
    OK(gw_heap_barrier(memory, READY));
    OK(gw_release(buffer));
    OK(gw_release(memory));
}

#define RUN(part) (part(), (void)(rank == 0 && puts("ok " #part)))

int main(void)
{
    const options wanted = {sizeof wanted, SERIALIZED, NULL};
    int32_t answer;
    OK(gw_init(&wanted));
    OK(gw_comm_dup(WORLD, &comm));
    OK(gw_comm_rank(comm, &rank));
    EXPECT(gw_comm_size(comm, &answer) == 0 && answer == RANKS);
    left = (rank + RANKS - 1) % RANKS;
    right = (rank + 1) % RANKS;
    RUN(basics);
    RUN(messages);
    RUN(collectives);
    RUN(reductions);
    RUN(modes);
    RUN(plans);
    RUN(heap);
    OK(gw_release(comm));
    OK(gw_finalize());
    return gw_state(&answer) != 0 || answer != FINALIZED;
}
