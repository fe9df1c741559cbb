#include "model.h"

static const struct {
    const char *name;
    bool from_all, to_all; /* whether the array has a block for each rank */
} kinds[STEP_KINDS] = {
    [FILL] = {.name = "fill"},
    [LOOK] = {.name = "look"},
    [SPLIT] = {.name = "split"},
    [SEND] = {.name = "send"},
    [SHIFT] = {.name = "sendrecv"},
    [PLAN] = {.name = "plan"},
    [BARRIER] = {.name = "barrier"},
    [BCAST] = {.name = "bcast"},
    [GATHER] = {"gather", false, true},
    [SCATTER] = {"scatter", true, false},
    [ALLGATHER] = {"allgather", false, true},
    [ALLTOALL] = {"alltoall", true, true},
    [ALLTOALLV] = {"alltoallv", true, true},
    [REDUCE] = {.name = "reduce"},
    [ALLREDUCE] = {.name = "allreduce"},
    [REDUCE_SCATTER] = {"reduce_scatter", true, false},
    [SCAN] = {.name = "scan"},
    [EXSCAN] = {.name = "exscan"},
};

int64_t model_count(const model *m, int array)
{
    return array < ARRAYS / 2 ? m->block : m->block * world_size;
}

static void fill(model *m, int array, uint64_t salt)
{
    for (int rank = 0; rank < world_size; rank++)
        for (int64_t i = 0; i < model_count(m, array); i++)
            m->values[rank][array][i] = (uint32_t)scramble(salt + (uint64_t)(i * MAX_RANKS + rank));
}

model model_new(chance *c)
{
    /* The last is beyond what any MPI sends eagerly. */
    model m = {.block = ONE_OF(c, ((int[]){0, 1, 2, 7, 12, 24, 60, 256, 360, 4320}))};
    for (int rank = 0; rank < world_size; rank++) {
        for (int comm = 0; comm < COMMS; comm++)
            m.members[comm][rank] = rank;
        for (int array = 0; array < ARRAYS; array++)
            m.values[rank][array] = allocate(model_count(&m, array) * (int64_t)sizeof(uint32_t));
    }
    for (int array = 0; array < ARRAYS; array++)
        fill(&m, array, scramble(c->state++));
    return m;
}

void model_free(model *m)
{
    for (int rank = 0; rank < world_size; rank++)
        for (int array = 0; array < ARRAYS; array++)
            free(m->values[rank][array]);
}

int model_rank(const model *m, int comm)
{
    int rank = 0;
    while (m->members[comm][rank] != world_rank)
        rank++;
    return rank;
}

step random_step(chance *c, const step *previous)
{
    static const step_kind common[] = {FILL, FILL, LOOK, LOOK, SEND, SEND, SHIFT};
    step s = {.kind = one_in(c, 2) ? ONE_OF(c, common) : (step_kind)below(c, STEP_KINDS)};
    bool in_burst = previous->kind >= SEND && one_in(c, 2);
    if (in_burst)
        s.kind = previous->kind;
    bool either = !kinds[s.kind].from_all && !kinds[s.kind].to_all && one_in(c, 2);
    s.from = below(c, ARRAYS / 2) + (kinds[s.kind].from_all || either ? ARRAYS / 2 : 0);
    s.to = below(c, ARRAYS / 2) + (kinds[s.kind].to_all || either ? ARRAYS / 2 : 0);
    if (s.kind <= LOOK || s.kind == BCAST)
        s.from = s.to;
    if (s.kind == PLAN && s.from == s.to)
        s.from ^= 1;
    /* The first is the world, where a receive with any tag could take a plan's message. */
    s.comm = s.kind == SPLIT || s.kind == PLAN ? 1 + below(c, COMMS - 1) : below(c, COMMS);
    s.root = below(c, world_size);
    s.distance = s.kind == SEND ? 1 + below(c, world_size - 1) : below(c, world_size);
    s.tag = below(c, TAGS);
    if (in_burst) {
        s.comm = previous->comm;
        s.root = previous->root;
        s.distance = previous->distance;
        s.tag = previous->tag;
    }
    s.op = below(c, OPERATORS);
    s.runs = s.kind >= SEND && one_in(c, 4) ? 2 : 1;
    s.salt = scramble(c->state++);
    return s;
}

const char *step_name(const step *s)
{
    return kinds[s->kind].name;
}

int64_t step_count(const model *m, const step *s, int a, int b)
{
    return (int64_t)(scramble(s->salt + (1U << a) + (1U << b)) % (uint64_t)(m->block + 1));
}

/* Each is a map x -> high * x + low, modulo 2^16. */
uint32_t compose(uint32_t first, uint32_t second)
{
    uint32_t scale = second >> 16;
    return scale * (first >> 16) << 16 | ((scale * first + second) & 0xffff);
}

static uint32_t sent(const model *m, const step *s, int64_t rank, int64_t index)
{
    return m->values[m->members[s->comm][rank]][s->from][index];
}

static uint32_t reduced(const model *m, const step *s, int ranks, int64_t index)
{
    uint32_t all = sent(m, s, 0, index);
    for (int rank = 1; rank < ranks; rank++) {
        uint32_t next = sent(m, s, rank, index);
        all = s->op == ADD       ? all + next
              : s->op == COMPOSE ? compose(all, next)
                                 : (all > next ? all : next);
    }
    return all;
}

static uint32_t result(const model *m, const step *s, int rank, int64_t i)
{
    uint32_t old = m->values[m->members[s->comm][rank]][s->to][i];
    int source = (rank + world_size - s->distance) % world_size;
    int owner = (int)(i / m->block);
    int64_t within = i % m->block, own = rank * m->block + within;
    switch (s->kind) {
    case SEND:
        return source == s->root ? sent(m, s, source, i) : old;
    case SHIFT:
    case PLAN:
        return sent(m, s, source, i);
    case BCAST:
        return sent(m, s, s->root, i);
    case GATHER:
        return rank == s->root ? sent(m, s, owner, within) : old;
    case SCATTER:
        return sent(m, s, s->root, own);
    case ALLGATHER:
        return sent(m, s, owner, within);
    case ALLTOALL:
        return sent(m, s, owner, own);
    case ALLTOALLV:
        return within < step_count(m, s, rank, owner) ? sent(m, s, owner, own) : old;
    case REDUCE:
        return rank == s->root ? reduced(m, s, world_size, i) : old;
    case ALLREDUCE:
        return reduced(m, s, world_size, i);
    case REDUCE_SCATTER:
        return reduced(m, s, world_size, own);
    case SCAN:
        return reduced(m, s, rank + 1, i);
    case EXSCAN:
        return rank > 0 ? reduced(m, s, rank, i) : old;
    default:
        return old;
    }
}

static void shuffle(int *members, uint64_t salt)
{
    chance c = {salt};
    for (int rank = 0; rank < world_size; rank++) {
        int other = below(&c, rank + 1);
        members[rank] = members[other];
        members[other] = rank;
    }
}

void model_apply(model *m, const step *s)
{
    if (s->kind == FILL)
        fill(m, s->to, s->salt);
    if (s->kind == SPLIT)
        shuffle(m->members[s->comm], s->salt);

    int64_t count = model_count(m, s->to);
    uint32_t *results[MAX_RANKS] = {0};
    for (int rank = 0; rank < world_size; rank++) {
        results[rank] = allocate(count * (int64_t)sizeof(uint32_t));
        for (int64_t i = 0; i < count; i++)
            results[rank][i] = result(m, s, rank, i);
    }
    for (int rank = 0; rank < world_size; rank++) {
        uint32_t **values = &m->values[m->members[s->comm][rank]][s->to];
        free(*values);
        *values = results[rank];
    }
}
