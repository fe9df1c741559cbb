#include "protocols.h"

#include "gpu.h"

/* No shorter block takes the heap protocol unasked. unit/heap tests those that must. */
enum { LEAST_FOR_THE_HEAP = 4 << 10, MOST_FOR_A_PARCEL = 8 << 10 };

const char *aware_classes;

bool is_known_aware(const char *class)
{
    char classes[80];
    char wanted[32];
    (void)snprintf(classes, sizeof classes, ",%s,", aware_classes ? aware_classes : "");
    (void)snprintf(wanted, sizeof wanted, ",%s,", class);
    return strstr(classes, wanted) != NULL;
}

bool bounces_through_host(void)
{
    return strcmp(query("mpi.transport"), "ob1") == 0;
}

/* The size from which that is staged is left to test/stacks. */
bool may_be_bounced(const trial *t)
{
    return bounces_through_host() && t->plan.c->on[SIZE] >= MEDIUM;
}

bool has_kernels(void)
{
    return gpu_count > 0 && strcmp(query("device.kernels"), "copies") != 0;
}

bool has_gpu_view(const rank_plan *rank, int side)
{
    return rank->sides[side].counts_here && memory_is_on_gpu(rank->sides[side].memory);
}

int asked_protocol(const plan *p)
{
    return p->c->on[PROTOCOL] == UNUSED ? ANY_PROTOCOL : p->c->on[PROTOCOL];
}

bool may_be_served(const matrix_case *c, int protocol)
{
    return protocol < BY_HEAP || case_has(c, protocol == BY_HEAP ? ON_HEAP : ON_RCCL);
}

static bool has_user_operator(const plan *p)
{
    return p->reduction && p->op == GW_NULL;
}

static bool heap_serves(const plan *p)
{
    call_mode mode = p->c->on[MODE];
    return case_has(p->c, ON_HEAP) && !has_user_operator(p) &&
           (mode == BLOCKING || (mode_is_enqueued(mode) && has_kernels()));
}

static bool rccl_reduces(const element_type *type, gw_op op)
{
    bool orders = op == GW_MIN || op == GW_MAX;
    if (type->class & (SIGNED | UNSIGNED))
        return type_size(type->type) != 2 && (op == GW_SUM || op == GW_PROD || orders);
    if (type->class & (REAL | HALF))
        return op == GW_SUM || op == GW_PROD;
    if (type->class == BOOLEAN)
        return orders || op == GW_LAND || op == GW_LOR || op == GW_BAND || op == GW_BOR;
    return type->class == COMPLEX && op == GW_SUM;
}

static bool rccl_serves(const plan *p)
{
    return case_has(p->c, ON_RCCL) && (!p->reduction || rccl_reduces(p->type, p->op));
}

static bool may_exchange(const trial *t)
{
    return t->plan.op != GW_NULL && t->plan.c->on[MODE] == BLOCKING;
}

/* No case reaches the usual threshold, but a call that fills a chunk counts as large too. */
bool ranks_compare_counts(const trial *t)
{
    return t->plan.reduction && t->plan.c->on[MODE] == BLOCKING &&
           t->arrays[SEND]->count * type_size(t->plan.type->type) >= chunk_sizes[t->plan.chunk];
}

static bool is_large_and_unforced(const trial *t)
{
    int asked = asked_protocol(&t->plan);
    return may_exchange(t) && ranks_compare_counts(t) && asked != BY_EXCHANGE && asked != BY_MPI;
}

static bool ranks_vote(const trial *t)
{
    return is_large_and_unforced(t) && t->plan.type->class != HALF;
}

static bool should_exchange(const trial *t)
{
    if (!ranks_vote(t))
        return is_large_and_unforced(t) ||
               (may_exchange(t) && asked_protocol(&t->plan) == BY_EXCHANGE);
    for (const rank_plan *r = t->plan.ranks; r < t->plan.ranks + t->plan.rank_count; r++)
        if (r->route != STAGED && (has_gpu_view(r, SEND) || has_gpu_view(r, RECV)))
            return is_known_aware("move");
    return false;
}

static bool travels_with_the_comparison(const plan *p)
{
    const char *name = p->c->operation->name;
    bool is_small_sum = strncmp(name, "allreduce", strlen("allreduce")) == 0 &&
                        !has_user_operator(p) && p->type->class != HALF &&
                        p->unit * type_size(p->type->type) <= 32;
    return (is_small_sum || strcmp(name, "barrier") == 0) && p->rank_count > 1 &&
           asked_protocol(p) == ANY_PROTOCOL;
}

int expected_protocol(const trial *t)
{
    int asked = asked_protocol(&t->plan);
    if ((asked == BY_HEAP && heap_serves(&t->plan)) || (asked == BY_RCCL && rccl_serves(&t->plan)))
        return asked;
    if (travels_with_the_comparison(&t->plan))
        return BY_AGREEMENT;
    return should_exchange(t) ? BY_EXCHANGE : BY_MPI;
}

static bool has_data(const plan *p, int rank, int side)
{
    const side_plan *own = &p->ranks[rank].sides[side];
    for (int peer = 0; own->counts_here && peer < p->rank_count; peer++)
        if (own->counts[peer] > 0)
            return true;
    return false;
}

/* test/large tests those that must. */
bool may_swap_views(const plan *p)
{
    return strncmp(p->c->operation->name, "alltoall", strlen("alltoall")) == 0 &&
           case_has(p->c, HAS_COUNTS | VIEW_PER_PEER) && p->c->on[MODE] == BLOCKING &&
           (asked_protocol(p) == ANY_PROTOCOL || asked_protocol(p) == BY_HEAP);
}

static bool may_take_the_heap_unasked(const plan *p)
{
    for (int rank = 0; rank < p->rank_count; rank++)
        for (int side = 0; side < SIDES; side++)
            if (has_gpu_view(&p->ranks[rank], side) && has_data(p, rank, side))
                return false;
    if (may_swap_views(p))
        return true;
    return asked_protocol(p) == ANY_PROTOCOL && p->c->on[MODE] == BLOCKING && heap_serves(p) &&
           p->unit * type_size(p->type->type) >= LEAST_FOR_THE_HEAP;
}

/* unit/agreement tests those that must. */
static bool may_go_in_parcels(const plan *p)
{
    return asked_protocol(p) == ANY_PROTOCOL && p->c->on[MODE] == BLOCKING &&
           case_is_global(p->c) && !case_has(p->c, HAS_COUNTS) && !has_user_operator(p) &&
           p->unit * type_size(p->type->type) <= MOST_FOR_A_PARCEL;
}

void check_protocol(trial *t)
{
    if (t->protocol == BY_AGREEMENT) {
        CHECK_TEXT(query("protocol"), "agreement");
        return;
    }
    t->in_parcels = strcmp(query("protocol"), "agreement") == 0 && may_go_in_parcels(&t->plan);
    if (t->in_parcels) {
        t->protocol = BY_MPI;
        return;
    }
    int taken = BY_EXCHANGE;
    while (taken < BY_RCCL && strcmp(query("protocol"), value_name(PROTOCOL, taken)) != 0)
        taken++;
    /* The model may find the exchange no quicker with such small chunks. test/large checks that. */
    bool may_decline = taken == BY_MPI && is_large_and_unforced(t);
    bool is_unsure = taken < BY_HEAP && (!aware_classes || may_be_bounced(t)) && ranks_vote(t);
    bool is_open = taken == BY_HEAP ? may_take_the_heap_unasked(&t->plan)
                                    : !avoids_mpi(t) && (may_decline || is_unsure);
    if (!is_open)
        CHECK_TEXT(query("protocol"), value_name(PROTOCOL, t->protocol));
    t->protocol = taken;
}

bool runs_on_gpu(const trial *t)
{
    const plan *p = &t->plan;
    if (t->protocol == BY_AGREEMENT)
        return false;
    if (t->protocol == BY_RCCL || p->c->on[MODE] != BLOCKING)
        return true;
    for (int rank = 0; rank < p->rank_count; rank++)
        for (int side = 0; side < SIDES; side++)
            if (p->ranks[rank].route == STAGED ||
                (has_data(p, rank, side) && !has_gpu_view(&p->ranks[rank], side)))
                return false;
    return has_kernels();
}
