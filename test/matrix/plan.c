#include "plan.h"

#include "gpu.h"

const int chunk_sizes[CHUNK_SIZES] = {4 << 20, 64, 200, 1000, 4100};

static uint64_t hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = scramble(hash ^ (unsigned char)*text);
    return hash;
}

/* One of `choices`; the same for the same question, on whichever rank it is asked. */
static int draw(const plan *p, int question, int a, int b, int choices)
{
    uint64_t key = (uint64_t)question << 32 | (uint64_t)a << 16 | (uint64_t)b;
    return (int)(scramble(p->seed ^ key) % (uint64_t)choices);
}

static int64_t unit_of(const plan *p)
{
    /* Medium is long enough for MPI's vector loops, and long exceeds its eager limits. */
    static const int64_t counts[] = {[EMPTY] = 0, [SINGLE] = 1, [SHORT] = 6, [MEDIUM] = 180};
    int size = p->c->on[SIZE];
    return size == LONG ? 256 * (1 + 40 / (type_size(p->type->type) + 1)) : counts[size];
}

static int chunk_of(const plan *p)
{
    int chunk = p->c->on[CHUNKS] == CHUNKED;
    int64_t block_bytes = p->unit * type_size(p->type->type);
    while (chunk > 0 && chunk + 1 < CHUNK_SIZES && chunk_sizes[chunk + 1] < block_bytes / 2)
        chunk++;
    return chunk;
}

static int64_t block_count(const plan *p, int from, int to)
{
    int blocks = p->c->on[BLOCKS];
    if (blocks == UNUSED || blocks == EVEN)
        return p->unit;
    int a = case_has(p->c, COLLECTS) ? from : 0;
    int b = case_has(p->c, SPLITS) ? to : 0;
    bool mirrored = p->c->in_place && a > b; /* a block is replaced by one of its own length */
    int least = blocks == SOME_EMPTY || blocks == REORDERED ? 0 : 1;
    return p->unit * (least + draw(p, BLOCKS, mirrored ? b : a, mirrored ? a : b, 3));
}

static bool reaches(const plan *p, int from, int to)
{
    switch (p->c->operation->flow) {
    case RING:
        return to == (from + 1) % p->rank_count;
    case FROM_ROOT:
        return from == p->root && !(to == from && case_has(p->c, ONE_VIEW));
    case TO_ROOT:
        return to == p->root;
    case UP_TO_SELF:
        return from <= to;
    case BELOW_SELF:
        return from < to;
    default:
        return true;
    }
}

static int64_t edge_length(const plan *p, const edge *e)
{
    return block_count(p, e->ranks[SEND], e->blocks[SEND]);
}

static const edge *end_of_edges(const plan *p)
{
    return p->topology.edges + p->topology.edge_count;
}

int64_t plan_traffic(const plan *p, int from, int to)
{
    int64_t count = 0;
    if (p->c->operation->flow != EDGES)
        return reaches(p, from, to) ? block_count(p, from, to) : 0;
    for (const edge *e = p->topology.edges; e < end_of_edges(p); e++)
        count += e->ranks[SEND] == from && e->ranks[RECV] == to ? edge_length(p, e) : 0;
    return count;
}

/* Set the length of each block, and return how many there are. */
static int count_blocks(const plan *p, int rank, int which, side_plan *side)
{
    for (int i = 0; i < MAX_RANKS; i++)
        side->counts[i] = which == SEND ? block_count(p, rank, i) : block_count(p, i, rank);
    for (const edge *e = p->topology.edges; e < end_of_edges(p); e++)
        if (e->ranks[which] == rank)
            side->counts[e->blocks[which]] = edge_length(p, e);
    return p->c->operation->flow == EDGES ? p->topology.degrees[rank][which] : p->rank_count;
}

static bool side_counts_on(const plan *p, int rank, int side)
{
    flow kind = p->c->operation->flow;
    if (rank == p->root)
        return side == SEND || !case_has(p->c, ONE_VIEW);
    return kind != (side == SEND ? FROM_ROOT : TO_ROOT);
}

/* Set where each block starts, and return the length of the view that holds them all. */
static int64_t arrange_blocks(const plan *p, side_plan *side, int count, int turn)
{
    int blocks = p->c->on[BLOCKS];
    int64_t gap = blocks != GAPS ? 0 : p->unit > 0 ? p->unit : 2;
    int64_t end = gap;
    for (int i = 0; i < count; i++) {
        int peer = blocks == REORDERED ? (count + turn - i) % count : i;
        side->starts[peer] = end;
        end += side->counts[peer] + gap;
    }
    return end;
}

static void choose_place(const plan *p, int rank, int which, side_plan *side)
{
    int place = p->c->on[PLACE];
    bool odd_one = rank == draw(p, PLACE, 0, 0, p->rank_count);
    bool differs = odd_one && (p->c->in_place || draw(p, PLACE, 1, 0, 3) != !which);
    if (place <= OUTSIDE || (place == SOME_RANKS && differs)) {
        side->heap_shift = UNUSED;
        return;
    }
    side->heap_shift = place == SHIFTED && differs ? 1 + rank : 0;
    side->memory = memory_is_on_gpu(side->memory) ? GW_MEMORY_DEVICE : GW_MEMORY_HOST;
}

static side_plan plan_side(const plan *p, int rank, int which)
{
    const matrix_case *c = p->c;
    bool only_sent = which == SEND && !c->in_place;
    int layouts = only_sent ? SEND_LAYOUTS : RECV_LAYOUTS;
    int layout = c->on[only_sent ? SEND_LAYOUT : RECV_LAYOUT];
    side_plan side = {.counts_here = side_counts_on(p, rank, which), .view_count = 1};
    side.memory = GW_MEMORY_HOST + c->on[only_sent ? SEND_MEMORY : RECV_MEMORY];
    bool unlike = c->on[PEERS] == UNLIKE;
    if (unlike && rank > 0) {
        layout = draw(p, RECV_LAYOUT, rank, which, layouts);
        side.memory = memories[draw(p, RECV_MEMORY, rank, which, memory_count)];
    }
    choose_place(p, rank, which, &side);
    int blocks = count_blocks(p, rank, which, &side);

    if (case_has(c, VIEW_PER_PEER)) {
        side.view_count = p->rank_count;
        for (int peer = 0; peer < p->rank_count; peer++)
            side.shapes[peer] =
                layout_shape((layout + unlike * peer) % layouts, p->type->type, side.counts[peer]);
        return side;
    }
    bool for_all = case_has(c, which == SEND ? SPLITS : COLLECTS);
    int64_t count = for_all ? arrange_blocks(p, &side, blocks, rank + which) : side.counts[0];
    side.shapes[0] = layout_shape(layout, p->type->type, count);
    return side;
}

/* In place, the side with a block for each rank provides the view, and the other lies within it. */
static void share_view(const plan *p, int rank, side_plan sides[SIDES])
{
    bool splits = case_has(p->c, SPLITS);
    const side_plan *whole = &sides[splits ? SEND : RECV];
    side_plan *part = &sides[splits ? RECV : SEND];
    side_plan own = *part;
    *part = *whole;
    if (splits == case_has(p->c, COLLECTS))
        return;
    for (int peer = 0; peer < p->rank_count; peer++) {
        part->counts[peer] = own.counts[peer];
        part->starts[peer] = case_has(p->c, REDUCES) ? 0 : whole->starts[rank];
    }
}

plan plan_case(const matrix_case *c)
{
    plan p = {.c = c, .type = &element_types[c->on[TYPE]], .rank_count = c->on[RANKS] + 1};
    p.reduction = c->on[OPERATOR] == UNUSED ? NULL : &reductions[c->on[OPERATOR]];
    p.op = p.reduction ? p.reduction->op : GW_NULL;
    p.seed = hash_text(case_name(c));
    p.root = draw(&p, RANKS, 0, 0, p.rank_count);
    p.unit = unit_of(&p);
    p.chunk = chunk_of(&p);
    if (c->on[TOPOLOGY] != UNUSED)
        p.topology = topology_of(c->on[TOPOLOGY], p.rank_count);
    for (int rank = 0; rank < p.rank_count; rank++) {
        rank_plan *r = &p.ranks[rank];
        for (int side = 0; side < SIDES; side++)
            r->sides[side] = plan_side(&p, rank, side);
        bool unlike = c->on[PEERS] == UNLIKE && rank > 0;
        r->route = unlike ? draw(&p, ROUTE, rank, 0, ROUTES) : c->on[ROUTE];
        r->in_place = c->in_place && r->sides[SEND].counts_here && r->sides[RECV].counts_here;
        if (r->in_place)
            share_view(&p, rank, r->sides);
    }
    return p;
}

static void input(const plan *p, int rank, int view, int64_t index, void *element)
{
    uint64_t key =
        (uint64_t)rank << 56 | (uint64_t)view << 48 | (uint64_t)p->round << 40 | (uint64_t)index;
    element_make(p->type, p->op, p->c->on[PROTOCOL] == BY_RCCL, p->seed ^ key, element);
}

void plan_write_inputs(const plan *p, int rank, array *send)
{
    const side_plan *side = &p->ranks[rank].sides[SEND];
    for (int view = 0; view < side->view_count; view++) {
        int64_t period = shape_period(&side->shapes[view]);
        for (int64_t i = 0; i < period && i < send[view].count; i++)
            input(p, rank, view, i, array_at(&send[view], i));
    }
}

/* Element `index` of the block that goes from one rank to another, or along its edge `to`. */
static void input_for(const plan *p, int from, int to, int64_t index, void *element)
{
    const side_plan *sent = &p->ranks[from].sides[SEND];
    int view = case_has(p->c, VIEW_PER_PEER) ? to : 0;
    input(p, from, view, (sent->starts[to] + index) % shape_period(&sent->shapes[view]), element);
}

static void write_reduced(const plan *p, int rank, array *recv)
{
    for (int64_t i = 0; i < plan_traffic(p, 0, rank); i++) {
        unsigned char terms[MAX_RANKS * MAX_ELEMENT_BYTES];
        int from = 0;
        for (; from < p->rank_count && reaches(p, from, rank); from++)
            input_for(p, from, rank, i, terms + from * type_size(p->type->type));
        element_reduce(p->type, p->reduction, terms, from, array_at(recv, i));
    }
}

static void write_from_neighbours(const plan *p, int rank, array *recv)
{
    const int64_t *starts = p->ranks[rank].sides[RECV].starts;
    for (const edge *e = p->topology.edges; e < end_of_edges(p); e++)
        for (int64_t i = 0; e->ranks[RECV] == rank && i < edge_length(p, e); i++)
            input_for(p, e->ranks[SEND], e->blocks[SEND], i,
                      array_at(recv, starts[e->blocks[RECV]] + i));
}

void plan_write_results(const plan *p, int rank, array *recv)
{
    if (p->reduction || p->c->operation->flow == EDGES) {
        (p->reduction ? write_reduced : write_from_neighbours)(p, rank, recv);
        return;
    }
    for (int from = 0; from < p->rank_count; from++) {
        int view = case_has(p->c, VIEW_PER_PEER) ? from : 0;
        int64_t start = p->ranks[rank].sides[RECV].starts[from];
        int64_t count = plan_traffic(p, from, rank);
        for (int64_t i = 0; i < count; i++)
            input_for(p, from, rank, i, array_at(&recv[view], start + i));
    }
}
