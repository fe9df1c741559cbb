#include "routes.h"

#include "gpu.h"
#include "mpispy.h"
#include "protocols.h"

/* Sets of routes. */
enum {
    NONE = 1 << GW_ROUTE_NONE,
    AS_IT_IS = 1 << GW_ROUTE_DIRECT,
    AS_A_COPY = 1 << GW_ROUTE_PACKED,
    VIA_HOST = 1 << GW_ROUTE_STAGED
};

static const char *const side_names[] = {"send", "recv"};

static bool is_mpich(void)
{
    return strstr(query("mpi.library"), "MPICH") != NULL;
}

static const char *class_of(const trial *t)
{
    const matrix_case *c = t->plan.c;
    if (t->protocol == BY_EXCHANGE)
        return "move";
    return case_has(c, REDUCES) && c->on[MODE] != BLOCKING ? "ireduce" : c->operation->awareness;
}

/* Under the exchange a kernel must reach both views. Otherwise the operator must be MPI's own. */
static bool reduces_on_the_cpu(const trial *t, int side)
{
    const plan *p = &t->plan;
    if (t->protocol == BY_EXCHANGE)
        return !has_kernels() || (t->mine->sides[!side].counts_here &&
                                  t->arrays[!side]->count > 0 && !has_gpu_view(t->mine, !side));
    if (!p->reduction)
        return false;
    bool compares_floats = (p->op == GW_MIN || p->op == GW_MAX) && p->type->class == REAL;
    bool is_wrong = is_mpich() ? (p->op == GW_MIN || p->op == GW_MAX) && p->type->class == UNSIGNED
                               : p->op == GW_SUM && type_size(p->type->type) <= 2;
    return p->reduction->on_bytes || p->type->class & (HALF | PAIR) || compares_floats || is_wrong;
}

/* Open MPI's ob1 delivers host and managed data to its own rank with the CPU, even to a GPU. */
static bool may_get_own_host_data(const trial *t, int side)
{
    if (side != RECV || !bounces_through_host())
        return false;
    if (t->plan.c->operation->flow == RING)
        return t->plan.rank_count == 1;
    gw_memory sent = t->mine->sides[SEND].memory;
    return (case_has(t->plan.c, SPLITS) || !case_is_global(t->plan.c)) &&
           case_has(t->plan.c, COLLECTS) && (!memory_is_on_gpu(sent) || sent == GW_MEMORY_MANAGED);
}

static bool may_go_in_groups(const matrix_case *c)
{
    return c->on[MODE] == BLOCKING && c->on[CHUNKS] == CHUNKED && !case_has(c, HAS_COUNTS) &&
           (case_has(c, SPLITS) || case_has(c, COLLECTS));
}

typedef enum answer { NO, PERHAPS, YES } answer;

static answer mpi_takes(const trial *t, int side)
{
    if (!memory_is_on_gpu(t->mine->sides[side].memory))
        return YES;
    if (!aware_classes)
        return PERHAPS;
    if (reduces_on_the_cpu(t, side))
        return NO;
    /* In groups, a reduce_scatter's chunks are allreduces. */
    if (may_go_in_groups(t->plan.c) && t->plan.reduction && t->protocol == BY_MPI &&
        is_known_aware("reduce") != is_known_aware(class_of(t)))
        return PERHAPS;
    if (!is_known_aware(class_of(t)))
        return NO;
    return may_get_own_host_data(t, side) ? PERHAPS : YES;
}

/* Pools allow IPC only on HIP 5 and 6, and only ob1 on HIP can do without. */
static bool needs_a_copy(const trial *t, int side)
{
    const char *runtime = query("device.runtime");
    return t->mine->sides[side].memory == GW_MEMORY_POOL && !avoids_mpi(t) &&
           (gpu_is_cuda() || (strstr(runtime, "HIP 7") && !bounces_through_host()));
}

/* MPICH copies an unwritten buffer to the GPU of the rank that gets no result from an exscan. */
static bool would_be_spoilt(const trial *t, int side)
{
    return side == RECV && world_rank == 0 && !t->mine->in_place && is_mpich() &&
           strcmp(t->plan.c->operation->name, "exscan") == 0 &&
           memory_is_on_gpu(t->mine->sides[side].memory);
}

/* Whether data passes between this side and another rank. */
static bool has_traffic(const trial *t, int side)
{
    for (int peer = 0; peer < t->plan.rank_count; peer++) {
        int from = side == SEND ? world_rank : peer;
        int to = side == SEND ? peer : world_rank;
        if ((from != to || !case_is_global(t->plan.c)) && plan_traffic(&t->plan, from, to))
            return true;
    }
    return false;
}

static answer refuses_route(const trial *t, const step_run *run)
{
    /* A persistent request can be started too, and the heap protocol doesn't serve that. */
    if (run->driver.mode == ENQUEUED || t->protocol == BY_RCCL || t->protocol == BY_AGREEMENT ||
        (t->protocol == BY_HEAP && run->driver.mode == BLOCKING))
        return NO;
    bool may = false;
    bool must = false;
    for (int side = 0; side < SIDES; side++) {
        if (!run->step->starts[side] || !t->mine->sides[side].counts_here ||
            (mpi_takes(t, side) == YES && !(run->route == DIRECT && needs_a_copy(t, side))))
            continue;
        may |= run->route == DIRECT || run->route == PACKED;
        must |= may && mpi_takes(t, side) == NO && has_traffic(t, side);
    }
    return must ? YES : may ? PERHAPS : NO;
}

bool route_may_be_refused(const trial *t, const step_run *run)
{
    return refuses_route(t, run) != NO;
}

bool route_is_refused(const trial *t, const step_run *run, gw_status status)
{
    answer refuses = refuses_route(t, run);
    if (refuses == YES || (refuses == PERHAPS && status != GW_OK))
        CHECK_FAILS(status, GW_ERR_UNSUPPORTED, "GANGWAY_ROUTE");
    return refuses != NO && status == GW_ERR_UNSUPPORTED;
}

static int64_t alignment_of(const element_type *type)
{
    return type->class == OPAQUE ? 1
                                 : type_size(type->type) / (type->class & (COMPLEX | PAIR) ? 2 : 1);
}

/* MPICH 4.0 crashes on MPI_IN_PLACE in a reduce whose root is not rank 0. */
static bool needs_two_buffers(const trial *t)
{
    return t->plan.reduction && t->plan.c->operation->flow == TO_ROOT && t->plan.root > 0 &&
           t->protocol == BY_MPI && is_mpich() && !strstr(query("mpi.library"), "MPICH 5");
}

/* The routes for a side whose memory MPI can take. */
static int unstaged_routes(const trial *t, const step_run *run, int side)
{
    const matrix_case *c = t->plan.c;
    const array *a = t->arrays[side];
    if (run->route == PACKED || needs_a_copy(t, side) || would_be_spoilt(t, side))
        return AS_A_COPY;
    /* Views go as they are if they happen to lie back to back. */
    if (case_has(c, VIEW_PER_PEER))
        return AS_A_COPY | AS_IT_IS;
    bool overwritten = t->mine->in_place && side == SEND &&
                       (c->operation->flow == RING || needs_two_buffers(t) ||
                        (case_has(c, SPLITS) && (case_has(c, COLLECTS) || case_has(c, REDUCES))));
    bool misaligned = case_has(c, REDUCES) && a->view.offset % alignment_of(t->plan.type) != 0;
    if (!array_is_contiguous(a) || overwritten || misaligned)
        return AS_A_COPY;
    /* A chunk takes a part of each block, and those parts aren't contiguous. */
    bool in_parts = may_go_in_groups(c) &&
                    (case_has(c, side == SEND ? SPLITS : COLLECTS) || case_has(c, REDUCES));
    return in_parts ? AS_IT_IS | AS_A_COPY : AS_IT_IS;
}

/* The data goes to where the protocol runs, whatever MPI could take. */
static int routes_without_mpi(const trial *t, const step_run *run, int side)
{
    if (t->protocol == BY_HEAP && may_swap_views(&t->plan))
        return AS_A_COPY;
    if (!memory_is_on_gpu(t->mine->sides[side].memory))
        return runs_on_gpu(t) ? AS_A_COPY : unstaged_routes(t, run, side);
    return runs_on_gpu(t) && run->route != STAGED ? unstaged_routes(t, run, side) : VIA_HOST;
}

/* MPICH 4.2 keeps the IPC handles of freed memory, so it gets device scratch only by force. */
static bool may_be_denied_scratch(const trial *t, const step_run *run)
{
    if (!strstr(query("mpi.library"), "MPICH 4.2"))
        return false;
    /* Nor does it get an array where an earlier case has freed one. */
    if (strstr(query("route.last"), "the IPC handle of freed memory"))
        return true;
    bool needs_scratch = t->protocol == BY_EXCHANGE;
    for (int side = 0; side < SIDES; side++)
        needs_scratch |= run->step->starts[side] && t->mine->sides[side].counts_here &&
                         memory_is_on_gpu(t->mine->sides[side].memory) &&
                         unstaged_routes(t, run, side) & AS_A_COPY;
    return needs_scratch;
}

static int allowed_routes(const trial *t, const step_run *run, int side)
{
    if (!t->mine->sides[side].counts_here || t->plan.unit == 0)
        return NONE;
    int routes = has_traffic(t, side) ? 0 : NONE;
    if (avoids_mpi(t))
        return routes | routes_without_mpi(t, run, side);
    if (memory_is_on_gpu(t->mine->sides[side].memory) &&
        (run->route == STAGED || mode_is_enqueued(run->driver.mode)))
        return routes | VIA_HOST;
    if (run->route == AUTO &&
        (mpi_takes(t, side) != YES || may_be_bounced(t) || may_be_denied_scratch(t, run)))
        routes |= VIA_HOST;
    if (mpi_takes(t, side) != NO)
        routes |= unstaged_routes(t, run, side);
    return routes;
}

void check_routes(trial *t, const step_run *run)
{
    const call_step *step = run->step;
    gw_route routes[SIDES];
    MUST(gw_route_last(&routes[SEND], &routes[RECV]));
    for (int side = 0; side < SIDES; side++) {
        int allowed = step->starts[side] ? allowed_routes(t, run, side) : NONE;
        CHECKF(allowed >> routes[side] & 1, "the %s route is %s", side_names[side],
               gw_route_name(routes[side]));
        if (step->starts[side])
            t->taken[side] = routes[side];
    }
}

static bool mpi_saw(const trial *t, int side)
{
    for (int view = 0; view < t->mine->sides[side].view_count; view++)
        for (int i = 0; i < mpi_spy.count; i++)
            if (array_contains(&t->arrays[side][view], mpi_spy.pointers[i]))
                return true;
    return false;
}

/* Even on the direct route, some data is recoded on its way to MPI, or folded straight into place.
 */
static bool bypasses_mpi(const trial *t, int side)
{
    if (avoids_mpi(t) || t->in_parcels)
        return true;
    if (t->protocol == BY_EXCHANGE)
        return side == RECV && case_has(t->plan.c, SPLITS);
    return t->plan.reduction && (t->plan.reduction->on_bytes || t->plan.type->class == HALF);
}

static bool is_handed_over(const trial *t, int side)
{
    return t->taken[side] == GW_ROUTE_DIRECT && !bypasses_mpi(t, side);
}

void check_pointers_given_to_mpi(const trial *t)
{
    for (int side = 0; side < SIDES; side++) {
        if (!has_traffic(t, side))
            continue;
        bool direct = is_handed_over(t, side) || (t->mine->in_place && is_handed_over(t, !side));
        /* A rank's own block or slice is copied or folded, and it may have no other. */
        bool may_stay =
            may_go_in_groups(t->plan.c) || (t->protocol == BY_EXCHANGE && t->plan.unit == 1);
        CHECKF(mpi_saw(t, side) == direct || (direct && may_stay),
               "the %s route is %s, but MPI %s the caller's pointer", side_names[side],
               gw_route_name(t->taken[side]), direct ? "never got" : "got");
    }
}
