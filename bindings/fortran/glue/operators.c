/* User operators: a Fortran subroutine for one element, behind C's function for many. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "array.h"

/* It may leave out the last two arguments, which the caller clears away in every C ABI. */
typedef void (*Subroutine)(const void *in, void *inout, void *failed, const void *context);

typedef struct Operator {
    Subroutine subroutine;
    int64_t element_bytes;
    bool has_context;
    max_align_t context[];
} Operator;

static int32_t apply(const void *in, void *inout, int64_t count, void *data)
{
    const Operator *op = data;
    const void *context = op->has_context ? op->context : NULL;
    int64_t failed = 0; /* .false., of any kind */
    for (int64_t at = 0; at < count * op->element_bytes && !failed; at += op->element_bytes)
        op->subroutine((const char *)in + at, (char *)inout + at, &failed, context);
    return failed != 0;
}

static void discard(uint64_t owner)
{
    free((void *)(uintptr_t)owner);
}

/* A string's length would be a hidden argument, whose place and width depend on the compiler. */
static void refuse_string(Call *call, const char *name, const Descriptor *value)
{
    if (descriptor_category(value) == CATEGORY_CHARACTER)
        call_fail(call, GW_ERR_ARGUMENT, "%s can't be a string; put that in a derived type", name);
}

/* Keeps a copy of `context`, so that it may be an expression, or change for the next operator. */
static Operator *capture(Call *call, Subroutine subroutine, int64_t element_bytes,
                         const Descriptor *context)
{
    if (context) {
        refuse_string(call, "context", context);
        if (context->rank > 1 || !context->base_addr || descriptor_is_assumed_size(context))
            call_fail(call, GW_ERR_ARGUMENT,
                      "context must be a scalar or a vector of known size; put anything else in a "
                      "derived type");
    }
    if (call->status != GW_OK)
        return NULL;
    const int64_t length = context ? descriptor_length(context) : 0;
    const size_t each = context ? context->elem_len : 0;
    Operator *op = malloc(sizeof *op + (size_t)length * each);
    if (!op) {
        call_fail(call, GW_ERR_NO_MEMORY, "can't allocate a copy of context");
        return NULL;
    }
    *op = (Operator){subroutine, element_bytes, context != NULL};
    for (int64_t i = 0; i < length; i++)
        memcpy((char *)op->context + (size_t)i * each, descriptor_element(context, i), each);
    return op;
}

static int32_t flag_if(Call *call, const char *name, const Descriptor *logical, int32_t flag)
{
    const int32_t *set = call_flags(call, name, logical, 1);
    return set && *set ? flag : 0;
}

void gwf2_op_create(Subroutine combine, const Descriptor *mold, gw_op *handle, STAT,
                    const Descriptor *context, const Descriptor *commutative,
                    const Descriptor *any_thread)
{
    Call call;
    Array element;
    call_begin(&call, "gw_op_create", NULL, NULL);
    *handle = GW_NULL;
    if (errmsg && (errmsg->rank > 0 || descriptor_category(errmsg) != CATEGORY_CHARACTER)) {
        call_fail(&call, GW_ERR_ARGUMENT, "errmsg must be a string; pass context= by keyword");
        errmsg = NULL;
    }
    if (!combine)
        call_fail(&call, GW_ERR_ARGUMENT, "combine is not associated");
    refuse_string(&call, "mold", mold);
    array_read(&call, "mold", mold, &element);
    const int32_t flags = flag_if(&call, "commutative", commutative, GW_OP_COMMUTATIVE) |
                          flag_if(&call, "any_thread", any_thread, GW_OP_ANY_THREAD);
    Operator *op = capture(&call, combine, element.element_bytes, context);
    RUN(&call, gw_op_create(apply, op, element.view.type, flags, (uintptr_t)op, discard, handle));
    if (call.status != GW_OK)
        free(op);
    call_end(&call, stat, errmsg);
}
