#include "protocol/reduction.h"

#include "reduce/loops.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Whether a loop of Gangway's stands in for an operator that MPI lacks, or gets wrong. */
static bool stands_in(enum builtin op, gw_type type)
{
    const struct type_facts *facts = type_facts(type);
    if (type_is_wide(type))
        return true;
    if (op == OP_MIN || op == OP_MAX) /* MPI leaves NaN and -0 to the order of the operands */
        return facts->class == TYPE_REAL ||
               (facts->class == TYPE_UNSIGNED && mpi_faults.signed_min_max);
    if (op == OP_SUM)
        return facts->class & TYPE_INTEGER && facts->bytes <= 2 && mpi_faults.saturating_sums;
    return op == OP_MINLOC || op == OP_MAXLOC;
}

const char *reduction_needs_host(const struct call *call)
{
    if (call->op == OP_NONE)
        return NULL;
    if (call->op == OP_USER)
        return "a user operator runs on the CPU";
    if (type_half(call->type) != NOT_HALF)
        return "16-bit floats are widened on the CPU";
    return stands_in(call->op, call->type) ? "Gangway's own operator runs on the CPU" : NULL;
}

static struct stand_in {
    _Atomic mpi_handle native;
    enum scalar_row row;
    struct closure *closure;
} stand_ins[SCALAR_ROW_COUNT];

static void combine(void *in, void *inout, int64_t count, void *data)
{
    loops_best()->combine[((struct stand_in *)data)->row](inout, in, inout, count);
}

static gw_status create_stand_in(enum scalar_row row)
{
    struct closure **closure = &stand_ins[row].closure;
    mpi_function *function = NULL;
    mpi_handle native = 0;
    stand_ins[row].row = row;
    TRY(closure_create(combine, &stand_ins[row], closure, &function));
    gw_status status = mpi_check(mpi->op_create(function, true, &native));
    if (status == GW_OK)
        stand_ins[row].native = native;
    else
        closure_free(*closure);
    return status;
}

static gw_status find_stand_in(enum scalar_row row, mpi_handle *native)
{
    gw_status status = GW_OK;
    if (!stand_ins[row].native) {
        pthread_mutex_lock(&lock);
        status = stand_ins[row].native ? GW_OK : create_stand_in(row);
        pthread_mutex_unlock(&lock);
    }
    *native = stand_ins[row].native;
    return status;
}

/* Datatypes of so many bytes. They are added at the head, so looking needs no lock. */
struct datatype {
    struct datatype *next;
    int64_t bytes;
    mpi_handle native;
};
static _Atomic(struct datatype *) datatypes;

static gw_status find_datatype(int64_t bytes, mpi_handle *native)
{
    struct datatype *entry = datatypes;
    while (entry && entry->bytes != bytes)
        entry = entry->next;
    if (!entry) {
        if (!(entry = malloc(sizeof *entry)))
            return fail(GW_ERR_NO_MEMORY, "out of memory for a datatype");
        gw_status status = mpi_check(mpi->bytes_type(bytes, &entry->native));
        if (status != GW_OK) {
            free(entry);
            return status;
        }
        entry->bytes = bytes;
        entry->next = datatypes;
        while (!atomic_compare_exchange_weak(&datatypes, &entry->next, entry))
            continue;
    }
    *native = entry->native;
    return GW_OK;
}

gw_status reduction_describe(const struct call *call, int64_t unit, struct mpi_collective *native)
{
    native->type = type_computed(call->type);
    if (call->op == OP_USER || type_facts(call->type)->unit != type_bytes(call->type))
        TRY(find_datatype(unit, &native->datatype));
    if (call->op == OP_USER)
        native->op = call->user->native;
    else if (stands_in(call->op, native->type))
        TRY(find_stand_in(operator_row(call->op, call->type), &native->op));
    else
        native->op = mpi->builtin_op(operator_handle(call->op));
    return GW_OK;
}

void reductions_stop(void)
{
    for (struct datatype *entry; (entry = datatypes);) {
        datatypes = entry->next;
        mpi->type_free(entry->native);
        free(entry);
    }
    for (struct stand_in *s = stand_ins; s < stand_ins + SCALAR_ROW_COUNT; s++)
        if (s->native) {
            mpi->op_free(s->native);
            closure_free(s->closure);
            s->native = 0;
        }
}

gw_status reduction_failure(void)
{
    return fail(GW_ERR_OPERATOR, "the user operator failed, on this rank or another");
}
