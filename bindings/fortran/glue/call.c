#include "call.h"

#include "integers.h"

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

void gwf2_error_message(const Descriptor *text)
{
    assign_text(text, message);
}

void call_refuse(Call *call, bool blocking)
{
    if (call->comm == GW_NULL)
        return;
    const gw_status own = call->status;
    const gw_status agreed =
        gw_comm_refuse(call->comm, blocking, own, message + strlen(call->name) + strlen(": "));
    /* Every rank reports one failure, which may be another's. */
    if (agreed != GW_OK) {
        call->status = GW_OK;
        call_relay(call, agreed);
    }
}

void call_watch(Call *call, const gw_handle *handles, int64_t count)
{
    for (int64_t i = 0; i < count && !call->origin.known && origins_exist(); i++)
        call->origin = origin_of(handles[i]);
    if (!call->origin.known)
        return;
    const size_t bytes = (size_t)count * sizeof *handles;
    call->watched = call_scratch(call, sizeof *call->watched + bytes);
    if (call->watched) {
        *call->watched = (Watched){handles, count};
        memcpy(call->watched->before, handles, bytes);
    }
}

void call_blame(Call *call, int64_t index)
{
    if (call->watched && index >= 0 && call->status != GW_OK)
        call->origin = origin_of(call->watched->before[index]);
}

static bool is_zero(const Descriptor *list, int64_t index)
{
    int64_t value = 0;
    return descriptor_integer(list, index, &value) && value == 0;
}

gw_stream call_stream(Call *call, const Descriptor *stream)
{
    if (descriptor_holds_address(stream))
        return descriptor_pointer(stream);
    /* A shorter integer can't hold an address, and is probably the number of an OpenACC queue. */
    if (!descriptor_is_integer(stream, 0) || !is_zero(stream, 0))
        call_fail(call, GW_ERR_ARGUMENT,
                  "stream must be a hipStream_t, held as a type(c_ptr) or an integer(c_intptr_t), "
                  "or 0 for the null stream");
    return NULL;
}

static void update_origins(const Call *call)
{
    const Watched *watched = call->watched;
    for (int64_t i = 0; watched && i < watched->count; i++)
        if (watched->now[i] != watched->before[i])
            origin_forget(watched->before[i]);
    if (call->origin.known && call->request && *call->request != GW_NULL)
        origin_note(*call->request, call->origin);
}

/* Returns whether a handler was called and came back. None can be while Gangway isn't running. */
static bool call_error_handler(const Call *call, const char *text)
{
    gw_comm comm = GW_NULL;
    /* As in MPI, the world answers for what is no communicator. */
    if (gw_comm_from_fortran(call->origin.comm, GW_ADOPT_SHARE, &comm) != GW_OK)
        comm = GW_COMM_WORLD;
    const gw_status status = gw_comm_call_errhandler(comm, call->status, text);
    gw_release(comm);
    return status == GW_OK;
}

static void report_failure(const Call *call, STAT)
{
    char text[sizeof message + 32];
    if (stat && errmsg)
        assign_text(errmsg, message);
    snprintf(text, sizeof text, "%s (%s)", message, gw_status_name(call->status));
    const bool may_return = !call->origin.known || call_error_handler(call, text);
    if (may_return && stat)
        return;
    /* Fortran's units are not flushed: that would hang a call made from within a print. */
    fprintf(stderr, "%s\n", text);
    gw_abort(GW_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

void call_clean_up(Call *call, STAT)
{
    for (const Results *results = call->results; results; results = results->next)
        for (int64_t i = 0; i < results->length; i++)
            if (results->values[i] != NO_RESULT)
                descriptor_assign(results->variable, i, results->values[i]);
    update_origins(call);
    for (const Held *held = call->held; held; held = held->next)
        gw_release(held->handle);
    while (call->overflow) {
        void **block = call->overflow;
        call->overflow = *block;
        free(block);
    }
    if (stat && stat->base_addr && stat->rank == 0 && descriptor_takes_result(stat)) {
        descriptor_assign(stat, 0, call->status);
    } else if (stat) {
        if (stat->base_addr) /* one that is not allocated counts as absent */
            call_fail(call, GW_ERR_ARGUMENT,
                      "stat must be an integer of 4 or 8 bytes; pass what follows it by keyword");
        stat = NULL;
    }
    if (call->status != GW_OK)
        report_failure(call, stat, errmsg);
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

int32_t call_mpi_comm(Call *call, const char *name, const Descriptor *comm)
{
    int32_t handle = 0;
    if (!call_mpi_handle(call, name, comm, &handle))
        call_fail(call, GW_ERR_ARGUMENT,
                  "%s is not a communicator; MPI's are an integer or a type(MPI_Comm)", name);
    else if (!call->origin.known)
        call->origin = (Origin){call->status == GW_OK, handle};
    return handle;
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
    const int32_t handle = call_mpi_comm(call, name, comm);
    RUN(call, gw_comm_from_fortran(handle, GW_ADOPT_SHARE, &shared));
    call_hold(call, shared);
    return shared;
}

void call_require_length(Call *call, const char *name, const Descriptor *list, int64_t length)
{
    const int64_t held = list->base_addr ? descriptor_length(list) : 0;
    if (held < length)
        call_fail(call, GW_ERR_ARGUMENT, "%s holds %" PRId64 " elements but needs %" PRId64, name,
                  held, length);
}

int32_t *call_flags(Call *call, const char *name, const Descriptor *list, int64_t length)
{
    if (!list)
        return NULL;
    if (list->rank > 1 || descriptor_category(list) != CATEGORY_LOGICAL)
        call_fail(call, GW_ERR_ARGUMENT, "%s must be a logical, or a vector of them", name);
    call_require_length(call, name, list, length);
    int32_t *flags = call_scratch(call, (size_t)length * sizeof *flags);
    for (int64_t i = 0; flags && i < length; i++)
        flags[i] = !is_zero(list, i);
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
    call_require_length(call, name, vector, length);
    if (descriptor_has_lost_its_component(vector))
        call_fail(call, GW_ERR_UNSUPPORTED,
                  "%s is a component of an array, such as q%%y, for which this compiler passes a "
                  "wrong address, or looks like one; pass an array of its own",
                  name);
    return call->status == GW_OK ? vector->base_addr : NULL;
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
