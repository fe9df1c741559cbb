#include "lists.h"

#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#define IDLE_PLANS 16
#define ROOM       ((size_t)64 << 20)

typedef struct Copy {
    gw_view view;
    uint64_t number;
    uint64_t used_at; /* in plans with lists */
    int64_t borrowers;
    TAILQ_ENTRY(Copy) by_use;
    _Alignas(16) char bytes[];
} Copy;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t copies_made, plans_made;
static size_t room_taken;
static void *by_contents;                                                /* a tree */
static TAILQ_HEAD(Copies, Copy) copies = TAILQ_HEAD_INITIALIZER(copies); /* the latest used first */

static size_t size_of(const gw_view *view)
{
    return sizeof(Copy) + (size_t)view->bytes;
}

static int compare(const void *a, const void *b)
{
    const gw_view *x = a;
    const gw_view *y = b;
    const int64_t forms[2][4] = {{x->type, x->axes, x->offset, x->bytes},
                                 {y->type, y->axes, y->offset, y->bytes}};
    const size_t per_axis = (size_t)x->axes * sizeof *x->extent;
    int order = memcmp(forms[0], forms[1], sizeof *forms);
    order = order ? order : memcmp(x->extent, y->extent, per_axis);
    order = order ? order : memcmp(x->stride, y->stride, per_axis);
    return order ? order : memcmp(x->base, y->base, (size_t)x->bytes);
}

static void put_first(Copy *copy)
{
    copy->used_at = plans_made;
    TAILQ_INSERT_HEAD(&copies, copy, by_use);
}

static void use(Copy *copy)
{
    TAILQ_REMOVE(&copies, copy, by_use);
    put_first(copy);
}

static void free_idle(void)
{
    for (Copy *copy = TAILQ_LAST(&copies, Copies), *newer;
         copy && room_taken > ROOM && plans_made - copy->used_at > IDLE_PLANS; copy = newer) {
        newer = TAILQ_PREV(copy, Copies, by_use);
        if (copy->borrowers > 0)
            continue;
        TAILQ_REMOVE(&copies, copy, by_use);
        tdelete(copy, &by_contents, compare);
        room_taken -= size_of(&copy->view);
        free(copy);
    }
}

/* The number of `copy` or its equal, or 0 if there is no memory. */
static uint64_t keep(Copy *copy)
{
    pthread_mutex_lock(&lock);
    Copy **kept = (Copy **)tsearch(copy, &by_contents, compare);
    if (kept && *kept == copy) {
        copy->number = ++copies_made;
        room_taken += size_of(&copy->view);
        put_first(copy);
    } else {
        free(copy);
        if (kept)
            use(*kept);
    }
    const uint64_t number = kept ? (*kept)->number : 0;
    pthread_mutex_unlock(&lock);
    return number;
}

/* All that the view spans is copied, so its offset and strides stay as they are. */
static void fill(Call *call, Copy *copy, const gw_view *view)
{
    gw_memory memory = GW_MEMORY_HOST;
    int32_t device = 0;
    if (view->bytes > 0)
        RUN(call, gw_memory_query(view->base, &memory, &device));
    if (memory != GW_MEMORY_HOST)
        RUN(call, gw_copy(copy->bytes, view->base, view->bytes, GW_STREAM_ALL));
    else if (view->bytes > 0)
        memcpy(copy->bytes, view->base, (size_t)view->bytes);
    copy->view = *view;
    copy->view.base = copy->bytes;
    copy->view.memory = GW_MEMORY_HOST;
    copy->borrowers = 0;
}

uint64_t list_copy(Call *call, const char *name, const Descriptor *indices)
{
    Array array = {0};
    const gw_view *view = array_counted(call, name, indices, NULL, &array);
    Copy *copy = call->status == GW_OK ? malloc(size_of(view)) : NULL;
    if (copy)
        fill(call, copy, view);
    else
        call_fail(call, GW_ERR_NO_MEMORY, "no memory for a copy of %s", name);
    if (!copy || call->status != GW_OK) {
        free(copy);
        return 0;
    }
    if (array.logical) /* which would pass for integers */
        copy->view.type = GW_OPAQUE(array.element_bytes);
    const uint64_t number = keep(copy);
    if (!number)
        call_fail(call, GW_ERR_NO_MEMORY, "no memory for a copy of %s", name);
    return number;
}

const gw_indices *list_borrow(Call *call, const Selection *selection)
{
    gw_indices *indices = selection->copy ? call_scratch(call, sizeof *indices) : NULL;
    if (!indices)
        return NULL;
    pthread_mutex_lock(&lock);
    Copy *copy = TAILQ_FIRST(&copies);
    while (copy && copy->number != selection->copy)
        copy = TAILQ_NEXT(copy, by_use);
    if (copy) {
        copy->borrowers++;
        use(copy);
    }
    pthread_mutex_unlock(&lock);
    if (!copy) {
        call_fail(
            call, GW_ERR_STATE,
            "a link's indices have gone, since more than %d plans were made without it and the "
            "lists took more than %zu MiB; call gw_link again",
            IDLE_PLANS, ROOM >> 20);
        return NULL;
    }
    *indices = (gw_indices){sizeof *indices,   selection->first_axis, selection->axes,
                            selection->origin, &copy->view,           GW_STREAM_NONE};
    return indices;
}

static bool give_back(const gw_indices *indices)
{
    if (indices)
        ((Copy *)indices->list)->borrowers--;
    return indices != NULL;
}

void lists_give_back(const gw_link *links, int64_t count)
{
    int64_t lists = 0;
    pthread_mutex_lock(&lock);
    for (int64_t i = 0; links && i < count; i++)
        lists += give_back(links[i].send_indices) + give_back(links[i].recv_indices);
    plans_made += lists > 0;
    free_idle();
    pthread_mutex_unlock(&lock);
}
