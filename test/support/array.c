#include "array.h"

#include <stdlib.h>

#include "gpu.h"
#include "numbers.h"
#include "world.h"

enum { GUARD_BYTES = 256 };

static int64_t *list_places(const gw_view *view, int64_t count)
{
    int64_t *places = allocate((count + 1) * (int64_t)sizeof *places);
    places[0] = GUARD_BYTES + view->offset;
    int64_t known = 1;
    for (int axis = 0; axis < view->axes && count > 0; axis++) {
        for (int64_t i = known; i < known * view->extent[axis]; i++)
            places[i] = places[i - known] + view->stride[axis];
        known *= view->extent[axis];
    }
    return places;
}

/* Guards differ by place, array and rank, so that guards copied from elsewhere are noticed too. */
static void write_guards(array *a)
{
    static _Atomic uint64_t arrays_made;
    uint64_t guard = scramble(++arrays_made * MAX_RANKS + (uint64_t)world_rank);
    for (int64_t at = 0; at < a->bytes; at += 8, guard += UINT64_C(0x0305070b0d111317))
        memcpy(a->image + at, &guard, 8);
}

int64_t array_bytes(const gw_view *shape)
{
    return GUARD_BYTES + (shape->bytes + 7) / 8 * 8 + GUARD_BYTES;
}

array array_on(void *data, gw_memory memory, gw_view shape)
{
    array a = {.view = shape, .memory = memory, .count = 1, .data = data, .is_lent = true};
    for (int axis = 0; axis < shape.axes; axis++)
        a.count *= shape.extent[axis];
    a.bytes = array_bytes(&shape);
    a.image = allocate(a.bytes);
    a.places = list_places(&shape, a.count);
    write_guards(&a);
    a.view.size = sizeof a.view;
    a.view.base = a.data + GUARD_BYTES;
    a.view.memory = memory;
    a.view.device = GW_DEVICE_AUTO;
    return a;
}

array array_new(gw_memory memory, gw_view shape)
{
    void *data = NULL;
    MUST(gw_malloc(memory, array_bytes(&shape), &data));
    array a = array_on(data, memory, shape);
    a.is_lent = false;
    return a;
}

void array_wrap(array *a)
{
    gw_view *view = &a->view;
    MUST(gw_buffer_wrap(view->base, view->bytes, view->memory, view->device, 0, NULL,
                        &view->buffer));
}

void array_free(array *a)
{
    MUST(gw_release(a->view.buffer));
    if (!a->is_lent)
        MUST(gw_free(a->memory, a->data));
    free(a->image);
    free(a->places);
    *a = (array){0};
}

bool array_is_contiguous(const array *a)
{
    int64_t size = type_size(a->view.type);
    for (int64_t i = 1; i < a->count; i++)
        if (a->places[i] != a->places[i - 1] + size)
            return false;
    return true;
}

bool array_contains(const array *a, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)a->data < (uintptr_t)a->bytes;
}

void array_upload(const array *a)
{
    copy_now(a->data, a->image, a->bytes);
}

void array_upload_on(const array *a, gw_stream stream)
{
    if (sim.version)
        CHECK_EQ(sim.stream_copy(stream, a->data, a->image, (size_t)a->bytes), 0);
    else
        array_upload(a);
}

static unsigned char *download(const array *a)
{
    unsigned char *actual = allocate(a->bytes);
    copy_now(actual, a->data, a->bytes);
    return actual;
}

void array_accept_from(array *a, int64_t first)
{
    unsigned char *actual = download(a);
    for (int64_t i = first; i < a->count; i++)
        memcpy(array_at(a, i), actual + a->places[i], (size_t)type_size(a->view.type));
    free(actual);
}

void array_accept_padding(array *a)
{
    unsigned char *actual = download(a);
    pair_members members = members_of(a->view.type);
    int64_t half = type_size(a->view.type) / 2;
    for (int64_t at = 0; at < 2 * half; at++) {
        bool is_padding = at % half >= type_size(at < half ? members.value : members.index);
        for (int64_t i = 0; is_padding && i < a->count; i++)
            a->image[a->places[i] + at] = actual[a->places[i] + at];
    }
    free(actual);
}

static void describe_byte(const array *a, int64_t at, char *text, size_t capacity)
{
    (void)snprintf(text, capacity, "guard byte %lld", (long long)(at - GUARD_BYTES));
    for (int64_t i = 0; i < a->count; i++)
        if (at >= a->places[i] && at < a->places[i] + type_size(a->view.type))
            (void)snprintf(text, capacity, "byte %lld of element %lld of %lld",
                           (long long)(at - a->places[i]), (long long)i, (long long)a->count);
}

bool check_array(const array *a, const char *name, const char *file, int line)
{
    unsigned char *actual = download(a);
    bool equal = memcmp(actual, a->image, (size_t)a->bytes) == 0;
    if (!equal) {
        int64_t at = 0;
        while (actual[at] == a->image[at])
            at++;
        char where[96];
        describe_byte(a, at, where, sizeof where);
        check_that(false, file, line, "%s (%s memory): %s is 0x%02x, not 0x%02x", name,
                   memory_name(a->memory), where, actual[at], a->image[at]);
    }
    free(actual);
    return equal;
}
