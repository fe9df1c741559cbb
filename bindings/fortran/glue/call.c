#include "call.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char message[1024];

void call_fail(Call *call, gw_status status, const char *format, ...)
{
    if (call->status != GW_OK)
        return;
    call->status = status;
    const int used = snprintf(message, sizeof message, "%s: ", call->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    va_end(arguments);
}

void call_relay(Call *call, gw_status status)
{
    /* The message names the C function, which may be one that the program never called. */
    const char *text = gw_error_message();
    const char *cause = strstr(text, ": ");
    call_fail(call, status, "%s", cause && strncmp(text, "gw_", 3) == 0 ? cause + 2 : text);
}

void gwf_error_message(const Descriptor *text)
{
    assign_text(text, message);
}

static int64_t integer_at(const Descriptor *list, int64_t index)
{
    const void *element = descriptor_element(list, index);
    switch (list->elem_len) {
    case sizeof(int8_t):
        return *(const int8_t *)element;
    case sizeof(int16_t):
        return *(const int16_t *)element;
    case sizeof(int32_t):
        return *(const int32_t *)element;
    default:
        return *(const int64_t *)element;
    }
}

static bool is_integer(const Descriptor *value, int max_rank)
{
    return value->rank <= max_rank && descriptor_category(value) == CATEGORY_INTEGER;
}

gw_stream call_stream(Call *call, const Descriptor *stream)
{
    if (descriptor_holds_address(stream))
        return descriptor_pointer(stream);
    /* A shorter integer can't hold an address, and is probably the number of an OpenACC queue. */
    if (!is_integer(stream, 0) || integer_at(stream, 0) != 0)
        call_fail(call, GW_ERR_ARGUMENT,
                  "stream must be a hipStream_t, held as a type(c_ptr) or an integer(c_intptr_t), "
                  "or 0 for the null stream");
    return NULL;
}

void call_clean_up(Call *call, STAT)
{
    for (const Held *held = call->held; held; held = held->next)
        gw_release(held->handle);
    while (call->overflow) {
        void **block = call->overflow;
        call->overflow = *block;
        free(block);
    }
    if (stat)
        *stat = call->status;
    if (call->status == GW_OK)
        return;
    if (stat) {
        if (errmsg)
            assign_text(errmsg, message);
        return;
    }
    /* Fortran's units are not flushed: that would hang a call made from within a print. */
    fprintf(stderr, "%s (%s)\n", message, gw_status_name(call->status));
    gw_abort(GW_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

void call_hold(Call *call, gw_handle handle)
{
    Held *held = call_scratch(call, sizeof *held);
    if (held) {
        *held = (Held){handle, call->held};
        call->held = held;
    } else {
        gw_release(handle);
    }
}

void call_wrap(Call *call, gw_view *view)
{
    /* There is no owner: the program keeps its array alive. */
    if (call->status == GW_OK &&
        call_check(call, gw_buffer_wrap(view->base, view->bytes, view->memory, view->device, 0,
                                        NULL, &view->buffer)))
        call_hold(call, view->buffer);
}

void *call_scratch(Call *call, size_t bytes)
{
    const size_t word = sizeof *call->scratch;
    const size_t words = (bytes + word - 1) / word;
    if (call->status != GW_OK)
        return NULL;
    if (call->scratch_used + words <= sizeof call->scratch / word) {
        call->scratch_used += words;
        return call->scratch + call->scratch_used - words;
    }
    void **block = malloc(sizeof *block + bytes);
    if (!block) {
        call_fail(call, GW_ERR_NO_MEMORY, "can't allocate %zu bytes for the arguments", bytes);
        return NULL;
    }
    *block = call->overflow;
    call->overflow = block;
    return block + 1;
}

int32_t *call_mpi_handle(Call *call, const char *name, const Descriptor *handle)
{
    /* The MPI standard makes MPI_Comm a bind(c) type whose one component is the integer handle. */
    if (handle->rank == 0 && handle->elem_len == sizeof(int32_t) &&
        (is_integer(handle, 0) || descriptor_category(handle) == CATEGORY_DERIVED))
        return handle->base_addr;
    call_fail(call, GW_ERR_ARGUMENT,
              "%s is not a communicator; MPI's are a 4-byte integer or a type(MPI_Comm)", name);
    return NULL;
}

gw_comm call_foreign_comm(Call *call, const char *name, const Descriptor *comm)
{
    if (comm->version != CFI_VERSION) {
        call_fail(call, GW_ERR_UNSUPPORTED,
                  "libgangway_fortran was built for another Fortran compiler than this program; "
                  "build it with the same one (make FC=...)");
        return GW_NULL;
    }
    gw_comm shared = GW_NULL;
    const int32_t *handle = call_mpi_handle(call, name, comm);
    if (handle)
        RUN(call, gw_comm_from_fortran(*handle, GW_ADOPT_SHARE, &shared));
    call_hold(call, shared);
    return shared;
}

int64_t call_integer(Call *call, const char *name, const Descriptor *scalar)
{
    if (is_integer(scalar, 0))
        return integer_at(scalar, 0);
    call_fail(call, GW_ERR_ARGUMENT, "%s must be a scalar integer", name);
    return 0;
}

int64_t call_natural(Call *call, const char *name, const Descriptor *scalar)
{
    const int64_t value = call_integer(call, name, scalar);
    if (value >= 0)
        return value;
    call_fail(call, GW_ERR_ARGUMENT, "%s is %" PRId64 "; it must not be negative", name, value);
    return 0;
}

static void require_length(Call *call, const char *name, const Descriptor *list, int64_t length)
{
    const int64_t held = list->base_addr ? descriptor_length(list) : 0;
    if (held < length)
        call_fail(call, GW_ERR_ARGUMENT, "%s holds %" PRId64 " elements but needs %" PRId64, name,
                  held, length);
}

const int64_t *call_integers(Call *call, const char *name, const Descriptor *list, int64_t length)
{
    if (!list)
        return NULL;
    if (!is_integer(list, 1))
        call_fail(call, GW_ERR_ARGUMENT, "%s must be a vector of integers", name);
    else if (!list->base_addr || !descriptor_is_assumed_size(list))
        require_length(call, name, list, length);
    int64_t *values = call_scratch(call, (size_t)length * sizeof *values);
    for (int64_t i = 0; values && i < length; i++)
        values[i] = integer_at(list, i);
    return values;
}

int32_t *call_flags(Call *call, const char *name, const Descriptor *list, int64_t length)
{
    if (!list)
        return NULL;
    if (list->rank > 1 || descriptor_category(list) != CATEGORY_LOGICAL)
        call_fail(call, GW_ERR_ARGUMENT, "%s must be a logical, or a vector of them", name);
    require_length(call, name, list, length);
    int32_t *flags = call_scratch(call, (size_t)length * sizeof *flags);
    for (int64_t i = 0; flags && i < length; i++)
        flags[i] = integer_at(list, i) != 0;
    return flags;
}

void assign_flags(const Descriptor *list, const int32_t *flags, int64_t length)
{
    for (int64_t i = 0; flags && i < length; i++) {
        char *element = descriptor_element(list, i);
        memset(element, 0, list->elem_len);
        element[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? list->elem_len - 1 : 0] = flags[i] ? 1 : 0;
    }
}

void *call_vector(Call *call, const char *name, const Descriptor *vector, int64_t length)
{
    if (!vector)
        return NULL;
    require_length(call, name, vector, length);
    return vector->base_addr;
}

const char *call_text(Call *call, const Descriptor *text)
{
    if (!text)
        return NULL;
    const char *characters = text->base_addr;
    size_t length = text->elem_len;
    while (length > 0 && characters[length - 1] == ' ')
        length--;
    char *copy = call_scratch(call, length + 1);
    if (copy)
        snprintf(copy, length + 1, "%.*s", (int)length, length ? characters : "");
    return copy;
}

void assign_text(const Descriptor *to, const char *from)
{
    char *characters = to->base_addr;
    for (size_t i = 0; i < to->elem_len; i++)
        characters[i] = (char)(*from ? *from++ : ' ');
}
