/* Copies and fills, and which of them make the host wait. */
#include "runtime/memory.h"
#include "runtime/stream.h"

#include <string.h>

struct shape {
    size_t width, rows, target_pitch, source_pitch;
};

struct copy {
    struct work work;
    struct place target, source; /* a fill has no source */
    struct shape shape;
    int fill;
    char snapshot[]; /* for hipsim_stream_copy */
};

enum mode {
    SYNCHRONOUS,  /* hipMemcpy */
    ASYNCHRONOUS, /* hipMemcpyAsync */
};

static struct shape line(size_t bytes)
{
    return (struct shape){bytes, 1, bytes, bytes};
}

static void run_copy(struct work *work)
{
    const struct copy *copy = (struct copy *)work;
    const struct shape *shape = &copy->shape;
    char *target = place_bytes(&copy->target, "a copy or fill");
    const char *source = place_bytes(&copy->source, "a copy");
    pthread_mutex_unlock(&sim_mutex);
    if (!source)
        memset(target, copy->fill, shape->width);
    for (size_t row = 0; source && row < shape->rows; row++)
        memmove(target + row * shape->target_pitch, source + row * shape->source_pitch,
                shape->width);
    pthread_mutex_lock(&sim_mutex);
    place_release(&copy->target);
    place_release(&copy->source);
}

static struct copy *new_copy(const struct copy *model, size_t snapshot_bytes)
{
    struct copy *copy = sim_new(sizeof *copy + snapshot_bytes);
    *copy = *model;
    copy->work.run = run_copy;
    place_retain(&copy->target);
    place_retain(&copy->source);
    return copy;
}

static void submit(struct stream *stream, const struct copy *model, bool wait)
{
    struct ticket ticket = stream_push(stream, &new_copy(model, 0)->work);
    if (wait) {
        counters[COUNT_HOST_WAITS]++;
        ticket_wait(ticket);
    }
}

static hipError_t find_rows(const void *pointer, size_t pitch, const struct shape *shape,
                            struct place *place)
{
    if (pitch < shape->width)
        return MISUSE(hipErrorInvalidPitchValue, "rows of %zu bytes cannot be %zu bytes apart",
                      shape->width, pitch);
    if (shape->rows > 1 && pitch > INT32_MAX)
        return MISUSE(hipErrorInvalidValue, "a pitch of %zu bytes is above the device's limit",
                      pitch);
    size_t bytes;
    if (__builtin_mul_overflow(pitch, shape->rows - 1, &bytes) ||
        __builtin_add_overflow(bytes, shape->width, &bytes))
        return MISUSE(hipErrorInvalidValue, "%zu rows do not fit in memory", shape->rows);
    return place_find(pointer, bytes, place);
}

static hipError_t plan_copy(void *target, const void *source, struct shape shape, struct copy *copy)
{
    *copy = (struct copy){.shape = shape};
    TRY(find_rows(target, shape.target_pitch, &shape, &copy->target));
    return find_rows(source, shape.source_pitch, &shape, &copy->source);
}

static bool on_device(const struct place *place)
{
    return place->allocation && !place->allocation->host;
}

static int counts_as_device(const struct place *place)
{
    return on_device(place) || (place->allocation && place->allocation->kind == MEMORY_MANAGED);
}

static bool host_waits_for(const struct copy *copy, enum mode mode)
{
    if (!copy->target.allocation || !copy->source.allocation)
        return true;
    /* Managed memory counts as the host's here. */
    if (since_hip(7) && !on_device(&copy->target) && !on_device(&copy->source))
        return true;
    bool within_device = on_device(&copy->target) && on_device(&copy->source) &&
                         copy->target.allocation->device == copy->source.allocation->device;
    return mode == SYNCHRONOUS && !(within_device && since_hip(6));
}

static hipError_t copy_rows(void *target, const void *source, struct shape shape, int kind,
                            hipStream_t handle, enum mode mode)
{
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    if (kind < hipMemcpyHostToHost || kind > hipMemcpyDefault)
        return MISUSE(hipErrorInvalidMemcpyDirection, "%d is not a kind of copy", kind);
    if (shape.width == 0 || shape.rows == 0)
        return hipSuccess;
    struct copy copy;
    TRY(plan_copy(target, source, shape, &copy));
    if (!copy.target.allocation && !copy.source.allocation && kind != hipMemcpyHostToHost &&
        kind != hipMemcpyDefault)
        return MISUSE(hipErrorInvalidValue, "the kind names a device, but HIP knows neither side");
    uintptr_t to = (uintptr_t)target, from = (uintptr_t)source;
    if (to != from && (to > from ? to - from : from - to) < shape.width)
        return MISUSE(hipErrorInvalidValue, "%zu bytes at %p and at %p overlap", shape.width,
                      target, source);

    counters[COUNT_COPIES]++;
    counters[COUNT_COPIES_H2H + 2 * counts_as_device(&copy.source) +
             counts_as_device(&copy.target)]++;
    counters[COUNT_COPIES_PAGEABLE] += !copy.target.allocation || !copy.source.allocation;
    counters[COUNT_COPIED_BYTES] += (int64_t)(shape.width * shape.rows);
    submit(stream, &copy, host_waits_for(&copy, mode));
    return hipSuccess;
}

hipError_t hipMemcpy(void *target, const void *source, size_t bytes, int kind)
{
    ENTER(hipMemcpy);
    return copy_rows(target, source, line(bytes), kind, NULL, SYNCHRONOUS);
}

hipError_t hipMemcpyWithStream(void *target, const void *source, size_t bytes, int kind,
                               hipStream_t stream)
{
    ENTER(hipMemcpyWithStream);
    return copy_rows(target, source, line(bytes), kind, stream, SYNCHRONOUS);
}

hipError_t hipMemcpyAsync(void *target, const void *source, size_t bytes, int kind,
                          hipStream_t stream)
{
    ENTER(hipMemcpyAsync);
    return copy_rows(target, source, line(bytes), kind, stream, ASYNCHRONOUS);
}

static hipError_t copy_2d(void *target, const void *source, struct shape shape, int kind,
                          hipStream_t stream, enum mode mode)
{
    TRY(copy_rows(target, source, shape, kind, stream, mode));
    counters[COUNT_COPIES_2D] += shape.width > 0 && shape.rows > 0;
    return hipSuccess;
}

hipError_t hipMemcpy2D(void *target, size_t target_pitch, const void *source, size_t source_pitch,
                       size_t width, size_t rows, int kind)
{
    ENTER(hipMemcpy2D);
    struct shape shape = {width, rows, target_pitch, source_pitch};
    return copy_2d(target, source, shape, kind, NULL, SYNCHRONOUS);
}

hipError_t hipMemcpy2DAsync(void *target, size_t target_pitch, const void *source,
                            size_t source_pitch, size_t width, size_t rows, int kind,
                            hipStream_t stream)
{
    ENTER(hipMemcpy2DAsync);
    struct shape shape = {width, rows, target_pitch, source_pitch};
    return copy_2d(target, source, shape, kind, stream, ASYNCHRONOUS);
}

static hipError_t fill(void *target, int value, size_t bytes, hipStream_t handle, enum mode mode)
{
    struct stream *stream;
    TRY(stream_find(handle, &stream));
    if (bytes == 0)
        return hipSuccess;
    struct copy copy = {.shape = line(bytes), .fill = value};
    TRY(place_find_known(target, bytes, &copy.target));
    counters[COUNT_MEMSETS]++;
    /* Even hipMemset returns early, when it is given the start of device memory. */
    bool early = on_device(&copy.target) && target == copy.target.allocation->address;
    submit(stream, &copy, mode == SYNCHRONOUS && !early);
    return hipSuccess;
}

hipError_t hipMemset(void *target, int value, size_t bytes)
{
    ENTER(hipMemset);
    return fill(target, value, bytes, NULL, SYNCHRONOUS);
}

hipError_t hipMemsetAsync(void *target, int value, size_t bytes, hipStream_t stream)
{
    ENTER(hipMemsetAsync);
    return fill(target, value, bytes, stream, ASYNCHRONOUS);
}

int hipsim_stream_copy(void *stream, void *target, const void *source, size_t bytes)
{
    ENTER_CONTROL();
    struct stream *on;
    TRY(stream_find(stream, &on));
    if (bytes == 0)
        return hipSuccess;
    struct copy model;
    TRY(plan_copy(target, source, line(bytes), &model));
    struct copy *copy = new_copy(&model, model.source.allocation ? 0 : bytes);
    if (!model.source.allocation)
        copy->source.pointer = memcpy(copy->snapshot, source, bytes);
    stream_push(on, &copy->work);
    return hipSuccess;
}

int hipsim_copy_now(void *target, const void *source, size_t bytes)
{
    ENTER_CONTROL();
    if (bytes == 0)
        return hipSuccess;
    struct copy copy;
    TRY(plan_copy(target, source, line(bytes), &copy));
    place_retain(&copy.target);
    place_retain(&copy.source);
    run_copy(&copy.work);
    return hipSuccess;
}
