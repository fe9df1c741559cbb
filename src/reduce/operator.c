#include "reduce/operator.h"

static const struct {
    const char *name;
    enum builtin on_bool;
} operators[OP_COUNT] = {
    [OP_SUM] = {"sum", OP_NONE},       [OP_PROD] = {"prod", OP_NONE},
    [OP_MIN] = {"min", OP_LAND},       [OP_MAX] = {"max", OP_LOR},
    [OP_LAND] = {"land", OP_LAND},     [OP_LOR] = {"lor", OP_LOR},
    [OP_LXOR] = {"lxor", OP_LXOR},     [OP_BAND] = {"band", OP_LAND},
    [OP_BOR] = {"bor", OP_LOR},        [OP_BXOR] = {"bxor", OP_LXOR},
    [OP_MINLOC] = {"minloc", OP_NONE}, [OP_MAXLOC] = {"maxloc", OP_NONE},
};

const char *operator_name(enum builtin op)
{
    return op == OP_USER ? "a user operator" : op == OP_NONE ? "none" : operators[op].name;
}

enum scalar_row operator_row(enum builtin op, gw_type type)
{
#define ENTRY(OP, op, T, t) [OP_##OP][GW_##T] = ROW_##OP##_##T,
    static const uint8_t rows[OP_COUNT][TYPE_COUNT] = {HOST_ROWS(ENTRY)};
#undef ENTRY
    return type < 0 ? ROW_NONE : rows[op][type == GW_BOOL ? GW_U8 : type_computed(type)];
}

gw_status operator_fit(enum builtin *op, gw_type type)
{
    char text[TYPE_TEXT];
    enum builtin used = type == GW_BOOL ? operators[*op].on_bool : *op;
    if (operator_row(used, type) == ROW_NONE)
        return fail(GW_ERR_MISMATCH, "the operator %s is not defined for elements of type %s%s",
                    operators[*op].name, type_name(type, text),
                    *op >= OP_MINLOC ? "; it needs pairs of a value and an index"
                    : type < 0       ? "; make an operator with gw_op_create"
                                     : "");
    *op = used;
    return GW_OK;
}
