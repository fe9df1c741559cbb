#include "plan/combination.h"

#include "call/combination.h"
#include "device/device.h"
#include "plan/indices.h"
#include "plan/keep.h"

#include <stdlib.h>

/* What is known of each receive while the plan is made. */
struct member {
    enum builtin op; /* as it fits the type */
    int32_t parent;  /* towards the anchor of its group */
    int64_t run;     /* at an anchor: so short that any two of the group coincide or lie apart */
    int64_t *in_mirror;
};

struct making {
    struct call *plan;
    const struct operand *receives;
    struct member *members;
    struct combination *made;
};

static int64_t gcd(int64_t a, int64_t b)
{
    return b == 0 ? a : gcd(b, a % b);
}

static int32_t anchor_of(struct member *members, int32_t i)
{
    while (members[i].parent != i)
        i = members[i].parent = members[members[i].parent].parent;
    return i;
}

static gw_status choose_loops(const struct making *m, gw_op handle)
{
    char text[INDICES_TEXT];
    if (operator_of(handle) == OP_NONE)
        return fail(GW_ERR_ARGUMENT, "op must be a built-in operator, such as GW_SUM");
    for (int32_t i = 0; i < m->plan->sides[RECV].operand_count; i++) {
        const struct layout *layout = &m->receives[i].layout;
        struct member *member = &m->members[i];
        *member = (struct member){operator_of(handle), i,
                                  layout->list ? layout->list->run : layout->run, NULL};
        m->made->receives[i] = (struct recipe){.anchor = i};
        if (layout->bytes == 0)
            continue;
        TRY(status_within(indices_name_side(RECV, i, text),
                          operator_fit(&member->op, m->receives[i].type)));
        m->made->receives[i].loop = scatter_host_loop(member->op, m->receives[i].type);
    }
    return GW_OK;
}

/* Join the receives that share an element into groups. */
static gw_status join(const struct making *m, const struct targets *targets)
{
    char texts[2][INDICES_TEXT];
    for (const struct target *pair[2] = {0}; targets_next_overlap(targets, pair);) {
        int32_t links[2] = {target_link(m->plan, pair[0]), target_link(m->plan, pair[1])};
        const struct operand *a = &m->receives[links[0]];
        const struct operand *b = &m->receives[links[1]];
        int64_t shift = (int64_t)(pair[1]->address - pair[0]->address);
        if (a->type != b->type || shift % type_bytes(a->type) != 0 ||
            memory_on_gpu(a->layout.memory) != memory_on_gpu(b->layout.memory))
            return fail(GW_ERR_OVERLAP,
                        "%s overlaps %s, but not in whole elements of one type and kind of memory",
                        indices_name_side(RECV, links[0], texts[0]),
                        indices_name_side(RECV, links[1], texts[1]));
        int32_t anchor = anchor_of(m->members, links[0]);
        struct member *other = &m->members[anchor_of(m->members, links[1])];
        m->members[anchor].run = gcd(gcd(m->members[anchor].run, other->run), shift);
        other->parent = anchor;
    }
    for (int32_t i = 0; i < m->plan->sides[RECV].operand_count; i++)
        m->made->receives[i].anchor = anchor_of(m->members, i);
    return GW_OK;
}

/* The runs that are on the GPU, cut to their group's length and sorted by group. */
static gw_status cut(const struct making *m, const struct targets *targets, struct targets *terms)
{
    const struct call_side *own = &m->plan->sides[RECV];
    int64_t count = 0;
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(&own->pieces, true, &cursor, &piece);)
        count +=
            piece.bytes / m->members[m->made->receives[call_operand_of(own, &piece)].anchor].run;
    TRY(targets_allocate(count, terms));
    for (const struct target *t = targets->items; t < targets->items + targets->count; t++) {
        int32_t anchor = m->made->receives[target_link(m->plan, t)].anchor;
        int64_t run = m->members[anchor].run;
        for (int64_t at = 0; at < t->bytes && memory_on_gpu(m->receives[anchor].layout.memory);
             at += run)
            terms->items[terms->count++] =
                (struct target){t->address + (uintptr_t)at, run, t->at + at, t->piece, anchor};
    }
    targets_sort(terms);
    return GW_OK;
}

static bool starts_target(const struct targets *terms, int64_t i)
{
    return i == 0 || terms->items[i].address != terms->items[i - 1].address;
}

static bool starts_group(const struct targets *terms, int64_t i)
{
    return i == 0 || terms->items[i].group != terms->items[i - 1].group;
}

/* The groups and their targets, whose places go to the GPU in one copy. Returns their number. */
static gw_status list_groups(const struct making *m, const struct targets *terms, int64_t *count)
{
    struct combination *made = m->made;
    int64_t groups = 0;
    int64_t *places = NULL;
    const int64_t *on_device = NULL;
    for (int64_t i = 0; i < terms->count; i++) {
        groups += starts_group(terms, i);
        *count += starts_target(terms, i);
    }
    TRY(call_array(m->plan, groups, sizeof *made->groups, (void **)&made->groups));
    TRY(call_array(m->plan, *count, sizeof *places, (void **)&places));
    for (int64_t i = 0, listed = 0; i < terms->count; i++) {
        const struct target *term = &terms->items[i];
        if (starts_group(terms, i))
            made->groups[made->group_count++] = (struct target_group){
                term->group, .targets = {term->bytes, .places = places + listed}};
        if (!starts_target(terms, i))
            continue;
        made->groups[made->group_count - 1].targets.count++;
        places[listed++] =
            (int64_t)(term->address - (uintptr_t)m->receives[term->group].layout.origin);
    }
    TRY(keep_on_device(m->plan, places, *count, &on_device));
    for (struct target_group *g = made->groups; g < made->groups + groups; g++) {
        g->targets.on_device = on_device + (g->targets.places - places);
        list_measure(&g->targets);
    }
    return GW_OK;
}

static gw_status prepare_kernel(const struct making *m, const struct targets *terms, int64_t count)
{
    int64_t *firsts = malloc((size_t)(count + 1 + terms->count) * sizeof *firsts);
    const int64_t *on_device = NULL;
    if (!firsts)
        return fail(GW_ERR_NO_MEMORY, "no memory for the kernel's tables");
    for (int64_t i = 0, listed = 0; i < terms->count; i++) {
        const struct target *term = &terms->items[i];
        if (starts_target(terms, i))
            firsts[listed++] = i;
        firsts[count + 1 + i] = (int64_t)target_link(m->plan, term) << TERM_SHIFT |
                                (term->at - target_piece(m->plan, term)->at);
    }
    firsts[count] = terms->count;
    gw_status status = keep_on_device(m->plan, firsts, count + 1 + terms->count, &on_device);
    free(firsts);
    TRY(status);

    const long long *next = (const long long *)on_device;
    for (struct target_group *g = m->made->groups; g < m->made->groups + m->made->group_count;
         next += g++->targets.count) {
        gw_type type = m->receives[g->anchor].type;
        int64_t elements = g->targets.run / type_bytes(type);
        g->ready = (struct scatter_group){.places = (const long long *)g->targets.on_device,
                                          .firsts = next,
                                          .terms = (const long long *)on_device + count + 1,
                                          .count = g->targets.count * elements,
                                          .elements = elements,
                                          .element = (int)type_bytes(type),
                                          .row = operator_row(m->members[g->anchor].op, type),
                                          .half = type_half(type)};
    }
    return GW_OK;
}

static gw_status prepare_mirror(const struct making *m, const struct targets *terms)
{
    struct target_group *group = m->made->groups;
    int64_t bytes = 0;
    for (int64_t i = 0; i < terms->count; i++) {
        const struct target *term = &terms->items[i];
        const struct piece *piece = target_piece(m->plan, term);
        int32_t link = target_link(m->plan, term);
        int64_t **places = &m->members[link].in_mirror;
        if (!*places) {
            TRY(call_array(m->plan, piece->bytes / term->bytes, sizeof **places, (void **)places));
            m->made->receives[link].in_mirror =
                (struct run_list){term->bytes, piece->bytes / term->bytes, .places = *places};
        }
        if (starts_group(terms, i))
            group++->in_mirror = bytes = round_up(bytes, CACHE_LINE);
        if (starts_target(terms, i))
            bytes += term->bytes;
        (*places)[(term->at - piece->at) / term->bytes] = bytes - term->bytes;
    }
    return keep_room(m->plan, GW_MEMORY_PINNED, bytes, &m->made->mirror);
}

static gw_status ask_gpu(const struct making *m, bool *can_combine)
{
    int32_t previous = 0;
    for (int32_t i = 0; i < m->made->group_count; i++)
        if (type_is_wide(m->receives[m->made->groups[i].anchor].type))
            return GW_OK;
    gw_status status = device_enter(m->plan->device, &previous);
    *can_combine = status == GW_OK && scatter_has_kernel(m->plan->device);
    device_leave(previous);
    return status;
}

static gw_status prepare_gpu(const struct making *m, const struct targets *terms)
{
    int64_t count = 0;
    bool can_combine = false;
    if (terms->count == 0)
        return GW_OK;
    if (m->plan->sides[RECV].pieces.bytes >> TERM_SHIFT)
        return fail(GW_ERR_UNSUPPORTED, "a plan can combine at most 8 TiB on a GPU");
    TRY(list_groups(m, terms, &count));
    TRY(ask_gpu(m, &can_combine));
    return can_combine ? prepare_kernel(m, terms, count) : prepare_mirror(m, terms);
}

gw_status combination_make(struct call *plan, gw_op op, const struct targets *targets)
{
    struct call_side *own = &plan->sides[RECV];
    struct making m = {plan, own->operands, NULL, NULL};
    struct targets terms = {0};
    TRY(call_array(plan, own->operand_count, sizeof *m.members, (void **)&m.members));
    TRY(call_array(plan, 1, sizeof *m.made + (size_t)own->operand_count * sizeof *m.made->receives,
                   (void **)&m.made));
    *m.made = (struct combination){0};
    TRY(choose_loops(&m, op));
    TRY(join(&m, targets));
    for (int32_t i = 0; i < own->operand_count; i++)
        TRY(indices_forbid_direct(plan, &own->operands[i].layout));
    plan->combination = m.made;
    gw_status status = cut(&m, targets, &terms);
    if (status == GW_OK)
        status = prepare_gpu(&m, &terms);
    free(terms.items);
    return status;
}
