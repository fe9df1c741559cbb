#include "plan/halo_cache.h"

#include "base/log.h"
#include "call/rebind.h"
#include "call/views.h"

#include <stddef.h>
#include <stdlib.h>

#define PLANS 32

struct cached_halo {
    gw_request handle;
    struct request *plan;
    int64_t count;
    int32_t flags;
    struct cached_field {
        gw_field field;
        gw_view view;
        const struct layout *whole; /* in the plan: where the field was at its last run */
    } fields[];
};

struct cache {
    struct attachment attachment;
    uint64_t clock, used_at[PLANS];
    int32_t count;
    struct cached_halo *entries[PLANS];
};

static struct cache *cache_of(const struct communicator *cart)
{
    return (struct cache *)cart->halo_cache;
}

bool halo_cache_is_empty(const struct communicator *cart)
{
    return !cart->halo_cache || cache_of(cart)->count == 0;
}

static void evict(struct cached_halo *entry)
{
    handle_close(&request_table, entry->handle);
    free(entry);
}

static void close_cache(struct attachment *attachment)
{
    struct cache *cache = (struct cache *)attachment;
    for (int32_t i = 0; i < cache->count; i++)
        evict(cache->entries[i]);
    free(cache);
}

static inline bool is_alike(const struct cached_field *kept, const gw_field *field,
                            const struct layout *layout)
{
    const size_t start = offsetof(gw_field, width);
    const gw_view *view = field->view;
    if (view->type != kept->view.type || view->axes != kept->view.axes)
        return false;
    for (int32_t axis = 0; axis < view->axes; axis++)
        if (view->extent[axis] != kept->view.extent[axis] ||
            view->stride[axis] != kept->view.stride[axis])
            return false;
    if (view_is_in_parts(view) && !layout_congruent(kept->whole, layout))
        return false;
    return rebind_keeps_memory(kept->whole, layout) &&
           (!memory_on_gpu(layout->memory) || layout->device == kept->whole->device) &&
           field->first_axis == kept->field.first_axis &&
           memcmp((const char *)field + start, (const char *)&kept->field + start,
                  sizeof *field - start) == 0;
}

static gw_status check_apart(const struct call_side *arrays)
{
    for (const struct operand *a = arrays->operands + 1;
         a < arrays->operands + arrays->operand_count; a++)
        for (const struct operand *b = arrays->operands; b < a; b++)
            if (!layouts_lie_apart(&a->layout, &b->layout) &&
                layouts_overlap(&a->layout, &b->layout))
                return fields_overlap();
    return GW_OK;
}

static inline gw_status resolve(struct call *arrays, const gw_view *view, int64_t i)
{
    gw_status status = view ? view_resolve(arrays, &arrays->sides[RECV], view, view->size)
                            : fail(GW_ERR_ARGUMENT, "view is null");
    if (UNLIKELY(status != GW_OK))
        status_add_context("fields[%" PRId64 "]", i);
    return status;
}

gw_status halo_cache_search(const struct communicator *cart, const struct fields *fields,
                            struct call *arrays, uint64_t *fits)
{
    const struct cache *cache = cache_of(cart);
    struct call_side *side = &arrays->sides[RECV];
    uint64_t alike = 0;
    uint64_t moved = 0;
    TRY(fields_check(fields));
    TRY(call_array(arrays, fields->count, sizeof *side->operands, (void **)&side->operands));
    for (int32_t i = 0; cache && i < cache->count; i++)
        if (cache->entries[i]->count == fields->count && cache->entries[i]->flags == fields->flags)
            alike |= UINT64_C(1) << i;
    for (int64_t f = 0; f < fields->count; f++) {
        gw_field padded;
        const gw_field *field = argument_element(fields->items, f, fields->size);
        if (UNLIKELY(fields->size != sizeof padded)) {
            padded = field_at(fields, f);
            field = &padded;
        }
        TRY(resolve(arrays, field->view, f));
        const struct layout *layout = &side->operands[f].layout;
        for (uint64_t left = alike; left; left &= left - 1) {
            const struct cached_field *kept = &cache->entries[__builtin_ctzll(left)]->fields[f];
            if (!is_alike(kept, field, layout))
                alike &= ~(left & -left);
            else if (kept->whole->origin != layout->origin)
                moved |= left & -left;
        }
    }
    *fits = alike;
    return alike & ~moved ? GW_OK : check_apart(side);
}

gw_status halo_cache_reserve(struct communicator *cart, const struct fields *fields,
                             struct cached_halo **entry)
{
    struct cache *cache = cache_of(cart);
    if (!cache && (cache = calloc(1, sizeof *cache))) {
        cache->attachment.close = close_cache;
        cart->halo_cache = &cache->attachment;
    }
    *entry = calloc(1, sizeof **entry + (size_t)fields->count * sizeof *(*entry)->fields);
    if (!cache || !*entry)
        return fail(GW_ERR_NO_MEMORY, "out of memory for %" PRId64 " fields", fields->count);
    (*entry)->count = fields->count;
    (*entry)->flags = fields->flags;
    for (int64_t f = 0; f < fields->count; f++) {
        struct cached_field *kept = &(*entry)->fields[f];
        kept->field = field_at(fields, f);
        kept->view = *kept->field.view;
    }
    return GW_OK;
}

/* It must keep alive neither an array nor, as a plan without peers would, its communicator. */
static void let_go(struct call *plan, struct communicator *cart)
{
    for (struct call_side *side = plan->sides; side < plan->sides + SIDES; side++)
        for (struct operand *o = side->operands; o < side->operands + side->operand_count; o++) {
            if (o->buffer)
                handle_drop(&o->buffer->slot);
            o->buffer = NULL;
        }
    if (plan->comm == cart) {
        plan->comm = cart->channel;
        communicator_retain(plan->comm);
        communicator_drop(cart);
    }
}

uint64_t halo_cache_add(struct communicator *cart, struct cached_halo *entry, gw_request plan)
{
    struct cache *cache = cache_of(cart);
    entry->handle = plan;
    entry->plan = handle_peek(&request_table, plan);
    struct call *call = &entry->plan->transfer.call;
    let_go(call, cart);
    transfer_close(&entry->plan->transfer); /* blocking runs take their scratch from the pool */
    for (int64_t f = 0; f < entry->count; f++)
        entry->fields[f].whole = &call->sides[SEND].operands[call->givens->items[f].operand].layout;

    int32_t place = cache->count;
    if (place < PLANS) {
        cache->count++;
    } else {
        for (int32_t i = place = 0; i < PLANS; i++)
            place = cache->used_at[i] < cache->used_at[place] ? i : place;
        evict(cache->entries[place]);
    }
    cache->entries[place] = entry;
    LOG(LOG_ROUTE, "gw_halo_update: no plan fitted, so number %d is now one for %" PRId64 " fields",
        place, entry->count);
    return UINT64_C(1) << place;
}

/* Move the operands [first, end), which are cut from `whole` and end with it, to `to`. */
static void move_field(struct call *plan, int32_t first, int32_t end, const struct layout *whole,
                       struct layout to)
{
    const char *from = whole->origin;
    for (struct call_side *side = plan->sides; side < plan->sides + SIDES; side++)
        for (struct operand *o = side->operands + first, *last = side->operands + end; o < last;
             o++)
            if (o->layout.bytes > 0)
                rebind_layout(&o->layout, from, &to);
}

struct request *halo_cache_use(struct communicator *cart, uint64_t fits, const struct call *arrays)
{
    struct cache *cache = cache_of(cart);
    int place = __builtin_ctzll(fits);
    const struct cached_halo *entry = cache->entries[place];
    struct call *call = &entry->plan->transfer.call;
    cache->used_at[place] = ++cache->clock;
    for (int32_t f = 0, first = 0; f < entry->count; f++) {
        const struct layout *whole = entry->fields[f].whole;
        const struct layout *to = &arrays->sides[RECV].operands[f].layout;
        int32_t end = call->givens->items[f].operand + 1;
        if (whole->origin != to->origin || whole->base != to->base || whole->memory != to->memory)
            move_field(call, first, end, whole, *to);
        first = end;
    }
    return entry->plan;
}
