#include "comms.h"

#include "gpu.h"
#include "protocols.h"

/* Each side has a stretch of the heap, which its views share out. */
enum { SIDE_BYTES = 4 << 20, LINE = 64 };

struct room {
    char *base;
    gw_buffer buffer;
};

/* Ranks agree on a chunk size and a protocol once for each communicator, so each has its own. */
static struct setup {
    gw_comm comm;
    struct room on_host, on_gpu;
} setups[MAX_RANKS][CHUNK_SIZES * PROTOCOLS];
static gw_comm groups[MAX_RANKS];
static gw_comm shaped[MAX_RANKS][TOPOLOGIES];

void comms_start(void)
{
    /* Each has its ranks in the world's order, so that rank 0 takes part in every case. */
    for (int last = 0; last < world_size; last++)
        MUST(
            gw_comm_split(WORLD, world_rank <= last ? 0 : GW_UNDEFINED, world_rank, &groups[last]));
}

void comms_stop(void)
{
    for (int last = 0; last < world_size; last++) {
        for (const struct setup *s = setups[last]; s < setups[last] + LENGTH(setups[0]); s++) {
            MUST(gw_release(s->on_host.buffer));
            MUST(gw_release(s->on_gpu.buffer));
            MUST(gw_release(s->comm));
        }
        for (int kind = 0; kind < TOPOLOGIES; kind++)
            MUST(gw_release(shaped[last][kind]));
        MUST(gw_release(groups[last]));
    }
}

static struct setup *setup_of(const plan *p)
{
    return &setups[p->rank_count - 1][p->chunk * PROTOCOLS + asked_protocol(p)];
}

static void make_room(gw_comm comm, gw_memory memory, struct room *room)
{
    const int64_t bytes = (int64_t)SIDES * SIDE_BYTES;
    gw_heap heap;
    MUST(gw_heap_create(comm, memory, bytes, &heap));
    MUST(gw_heap_allocate(heap, bytes, (void **)&room->base, &room->buffer));
    MUST(gw_release(heap));
}

static gw_comm with_topology(const plan *p)
{
    const topology *t = &p->topology;
    gw_comm group = groups[p->rank_count - 1];
    gw_comm *comm = &shaped[p->rank_count - 1][p->c->on[TOPOLOGY]];
    int32_t peers[SIDES][MAX_RANKS];
    if (*comm != GW_NULL)
        return *comm;
    for (const edge *e = t->edges; e < t->edges + t->edge_count; e++)
        for (int side = 0; side < SIDES; side++)
            if (e->ranks[side] == world_rank)
                peers[side][e->blocks[side]] = e->ranks[!side];
    const int *degrees = t->degrees[world_rank];
    MUST(t->axes > 0 ? gw_cart_create(group, t->axes, t->dims, t->periodic, 0, comm)
                     : gw_dist_graph_create_adjacent(group, degrees[RECV], peers[RECV], NULL,
                                                     degrees[SEND], peers[SEND], NULL, 0, comm));
    return *comm;
}

gw_comm comm_for(const plan *p)
{
    char text[16];
    (void)snprintf(text, sizeof text, "%d", chunk_sizes[p->chunk]);
    MUST(gw_configure("chunk", text));
    if (p->c->on[TOPOLOGY] != UNUSED)
        return with_topology(p);
    struct setup *setup = setup_of(p);
    if (setup->comm != GW_NULL)
        return setup->comm;
    MUST(gw_comm_dup(groups[p->rank_count - 1], &setup->comm));
    if (asked_protocol(p) == BY_RCCL)
        MUST(gw_comm_set_protocol(setup->comm, GW_PROTOCOL_RCCL));
    if (asked_protocol(p) == BY_HEAP) {
        MUST(gw_comm_set_protocol(setup->comm, GW_PROTOCOL_HEAP));
        make_room(setup->comm, GW_MEMORY_HOST, &setup->on_host);
        if (gpu_count > 0)
            make_room(setup->comm, GW_MEMORY_DEVICE, &setup->on_gpu);
    }
    return setup->comm;
}

array place_array(const plan *p, const side_plan *side, int which, int view)
{
    if (side->heap_shift == UNUSED)
        return array_new(side->memory, side->shapes[view]);
    const struct setup *setup = setup_of(p);
    char *base = (side->memory == GW_MEMORY_HOST ? setup->on_host : setup->on_gpu).base;
    int64_t at = (int64_t)side->heap_shift * LINE;
    for (int earlier = 0; earlier < view; earlier++)
        at += (array_bytes(&side->shapes[earlier]) / LINE + 1) * LINE;
    if (!base || at + array_bytes(&side->shapes[view]) > SIDE_BYTES)
        give_up("there is no heap with room for this case");
    return array_on(base + (int64_t)which * SIDE_BYTES + at, side->memory, side->shapes[view]);
}
