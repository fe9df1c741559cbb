#include "reduce/operator.h"

#include "base/handle.h"

static const struct {
    const char *name;
    unsigned fits;
    enum builtin on_bool;
} operators[OP_COUNT] = {
    [OP_SUM] = {"sum", TYPE_INTEGER | TYPE_REAL | TYPE_COMPLEX, OP_NONE},
    [OP_PROD] = {"prod", TYPE_INTEGER | TYPE_REAL | TYPE_COMPLEX, OP_NONE},
    [OP_MIN] = {"min", TYPE_INTEGER | TYPE_REAL | TYPE_BOOL, OP_LAND},
    [OP_MAX] = {"max", TYPE_INTEGER | TYPE_REAL | TYPE_BOOL, OP_LOR},
    [OP_LAND] = {"land", TYPE_INTEGER | TYPE_BOOL, OP_LAND},
    [OP_LOR] = {"lor", TYPE_INTEGER | TYPE_BOOL, OP_LOR},
    [OP_LXOR] = {"lxor", TYPE_INTEGER | TYPE_BOOL, OP_LXOR},
    [OP_BAND] = {"band", TYPE_INTEGER | TYPE_BOOL, OP_LAND},
    [OP_BOR] = {"bor", TYPE_INTEGER | TYPE_BOOL, OP_LOR},
    [OP_BXOR] = {"bxor", TYPE_INTEGER | TYPE_BOOL, OP_LXOR},
};

enum builtin operator_of(gw_op handle)
{
    uint64_t index = handle - handle_predefined(HANDLE_OP, 0);
    return index < OP_COUNT ? (enum builtin)index : OP_NONE;
}

gw_status operator_resolve(gw_op handle, gw_type type, enum builtin *op)
{
    char text[TYPE_TEXT];
    *op = operator_of(handle);
    if (*op == OP_NONE)
        return handle_refuse(HANDLE_OP, handle, "op");
    if (!(operators[*op].fits & type_facts(type)->class))
        return fail(GW_ERR_MISMATCH, "the operator %s is not defined for elements of type %s",
                    operators[*op].name, type_name(type, text));
    if (type == GW_BOOL)
        *op = operators[*op].on_bool;
    return GW_OK;
}

#define SUM(a, b) ((a) + (b))

/* NOLINTBEGIN(bugprone-macro-parentheses,readability-non-const-parameter): T is a type. */
#define LOOP(name, T, combine)                                                                     \
    static void name(void *in, void *inout, int *count, void *datatype)                            \
    {                                                                                              \
        (void)datatype;                                                                            \
        const T *restrict a = in;                                                                  \
        T *restrict b = inout;                                                                     \
        for (int i = 0, n = *count; i < n; i++)                                                    \
            b[i] = (T)combine(a[i], b[i]);                                                         \
    }

LOOP(sum_8, uint8_t, SUM)
LOOP(sum_16, uint16_t, SUM)
LOOP(min_u8, uint8_t, MIN)
LOOP(min_u16, uint16_t, MIN)
LOOP(min_u32, uint32_t, MIN)
LOOP(min_u64, uint64_t, MIN)
LOOP(max_u8, uint8_t, MAX)
LOOP(max_u16, uint16_t, MAX)
LOOP(max_u32, uint32_t, MAX)
LOOP(max_u64, uint64_t, MAX)
/* NOLINTEND(bugprone-macro-parentheses,readability-non-const-parameter) */

operator_function *operator_loop(enum builtin op, gw_type type)
{
    static operator_function *const loops[OP_COUNT][TYPE_COUNT] = {
        [OP_SUM] = {[GW_I8] = sum_8, [GW_U8] = sum_8, [GW_I16] = sum_16, [GW_U16] = sum_16},
        [OP_MIN] = {[GW_U8] = min_u8, [GW_U16] = min_u16, [GW_U32] = min_u32, [GW_U64] = min_u64},
        [OP_MAX] = {[GW_U8] = max_u8, [GW_U16] = max_u16, [GW_U32] = max_u32, [GW_U64] = max_u64},
    };
    return loops[op][type];
}
