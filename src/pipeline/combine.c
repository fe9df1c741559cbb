#include "pipeline/combine.h"

#include "base/fetch.h"

#include <string.h>

static int64_t table_bytes(const struct call *call)
{
    return call->combination->group_count * (int64_t)sizeof(struct scatter_group) +
           call->sides[RECV].operand_count * (int64_t)sizeof(char *);
}

static bool table_is_large(const struct call *call)
{
    return table_bytes(call) > (int64_t)sizeof(struct scatter_table);
}

gw_status combine_prepare(const struct call *call, struct table_user *table)
{
    if (call->combination->mirror)
        pack_has_kernel(call->device);
    else if (table_is_large(call))
        return table_reserve(table, call->device, table_bytes(call));
    return GW_OK;
}

/* One piece needs no table of the pack kernel's. */
static gw_status move_mirror(const struct call *call, enum direction direction,
                             const int64_t *limit, gw_stream stream)
{
    const struct combination *combination = call->combination;
    for (int32_t i = 0; i < combination->group_count; i++) {
        const struct target_group *group = &combination->groups[i];
        struct layout layout = call->sides[RECV].operands[group->anchor].layout;
        layout.list = &group->targets;
        struct piece piece = {&layout, 0, list_or_layout_bytes(&layout), 0};
        struct pieces pieces = {&piece, 1, piece.bytes};
        struct table_user none = {0};
        char *mirror = combination->mirror + group->in_mirror;
        TRY(limit ? pack_device_limited(&pieces, mirror, limit, stream, &none)
                  : pack_device(&pieces, mirror, direction, stream, &none));
    }
    return GW_OK;
}

gw_status combine_fetch(const struct call *call, gw_stream stream)
{
    return move_mirror(call, PACK, NULL, stream);
}

static const struct recipe *recipe_of(const struct call *call, const struct piece *piece)
{
    return &call->combination->receives[call_operand_of(&call->sides[RECV], piece)];
}

void combine_host(const struct call *call, const struct pieces *pieces, const char *wire)
{
    char *mirror = call->combination->mirror;
    struct piece piece;
    for (int32_t cursor = 0; pieces_next(pieces, false, &cursor, &piece);) {
        scatter_loop *loop = recipe_of(call, &piece)->loop;
        struct batches batches;
        fetch_first(wire + piece.at, piece.bytes, false);
        batches_start(&batches, &piece);
        for (struct batch batch; batches_next(&batches, &batch);)
            loop(batch.origin, batch.places, batch.runs, batch.width, wire + batch.at);
    }
    for (int32_t cursor = 0; mirror && pieces_next(pieces, true, &cursor, &piece);) {
        const struct recipe *recipe = recipe_of(call, &piece);
        const struct run_list *list = &recipe->in_mirror;
        recipe->loop(mirror, list->places, list->count, list->run, wire + piece.at);
    }
}

/* Returns how many blocks the grid has. */
static uint32_t write_table(const struct call *call, const struct pieces *pieces, const char *wire,
                            bool limited, char *table)
{
    const struct combination *combination = call->combination;
    const struct call_side *own = &call->sides[RECV];
    struct scatter_group *groups = (struct scatter_group *)table;
    const char **sources = (const char **)(groups + combination->group_count);
    uint64_t bits = sizeof(uint64_t);
    struct piece piece;
    memset(sources, 0, (size_t)own->operand_count * sizeof *sources);
    for (int32_t cursor = 0; pieces_next(pieces, true, &cursor, &piece);)
        bits |= (uintptr_t)(sources[call_operand_of(own, &piece)] = wire + piece.at);
    for (int32_t i = 0; i < combination->group_count; i++) {
        const struct target_group *group = &combination->groups[i];
        groups[i] = group->ready;
        groups[i].origin = own->operands[group->anchor].layout.origin;
        groups[i].word = 1 << __builtin_ctzll(bits | (uintptr_t)groups[i].origin |
                                              group->targets.bits | (uint64_t)groups[i].element);
    }
    return scatter_share_out(groups, combination->group_count, limited);
}

gw_status combine_device(const struct call *call, const struct pieces *pieces, const char *wire,
                         const int64_t *limit, gw_stream stream, struct table_user *table)
{
    if (call->combination->mirror)
        return move_mirror(call, UNPACK, limit, stream);
    _Alignas(struct scatter_table) char small[sizeof(struct scatter_table)] = {0};
    const char *large = NULL;
    TRY(combine_prepare(call, table));
    uint32_t blocks = write_table(call, pieces, wire, limit != NULL,
                                  table_is_large(call) ? table->draft->data : small);
    if (table_is_large(call))
        TRY(table_publish(table, table_bytes(call), stream, &large));
    return scatter_device(large, (struct scatter_table *)small, call->combination->group_count,
                          blocks, limit, call->device, stream);
}
