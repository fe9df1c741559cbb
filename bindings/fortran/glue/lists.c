#include "lists.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct Copy {
    gw_view view;
    uint64_t number;
    int64_t borrowers;
    struct Copy *next;
    _Alignas(16) char bytes[];
} Copy;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t copies_made;

/* Those from which no plan has been made yet, and the others. */
static Copy *fresh, *spent;

static void free_spent(void)
{
    for (Copy **link = &spent, *copy; (copy = *link);)
        if (copy->borrowers > 0) {
            link = &copy->next;
        } else {
            *link = copy->next;
            free(copy);
        }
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
    Copy *copy = call->status == GW_OK ? malloc(sizeof *copy + (size_t)view->bytes) : NULL;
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
    pthread_mutex_lock(&lock);
    free_spent();
    const uint64_t number = copy->number = ++copies_made;
    copy->next = fresh;
    fresh = copy;
    pthread_mutex_unlock(&lock);
    return number;
}

static Copy *take(Copy **link, uint64_t number)
{
    while (*link && (*link)->number != number)
        link = &(*link)->next;
    Copy *copy = *link;
    if (copy)
        *link = copy->next;
    return copy;
}

const gw_indices *list_borrow(Call *call, const Selection *selection)
{
    gw_indices *indices = selection->copy ? call_scratch(call, sizeof *indices) : NULL;
    if (!indices)
        return NULL;
    pthread_mutex_lock(&lock);
    Copy *copy = take(&fresh, selection->copy);
    copy = copy ? copy : take(&spent, selection->copy);
    if (copy) {
        copy->borrowers++;
        copy->next = spent;
        spent = copy;
    }
    pthread_mutex_unlock(&lock);
    if (!copy) {
        call_fail(call, GW_ERR_STATE,
                  "a link's indices have gone, since it has served a plan and other links with "
                  "indices have been made since; call gw_link again");
        return NULL;
    }
    *indices = (gw_indices){sizeof *indices,   selection->first_axis, selection->axes,
                            selection->origin, &copy->view,           GW_STREAM_NONE};
    return indices;
}

void list_give_back(const gw_indices *indices)
{
    if (!indices)
        return;
    pthread_mutex_lock(&lock);
    ((Copy *)indices->list)->borrowers--;
    pthread_mutex_unlock(&lock);
}
