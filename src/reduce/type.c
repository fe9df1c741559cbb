#include "reduce/type.h"

#include <stdio.h>

const struct type_facts type_table[TYPE_COUNT] = {
    [0] = {"opaque", 1, 1, 0},
    [GW_I8] = {"i8", 1, 1, TYPE_SIGNED},
    [GW_I16] = {"i16", 2, 2, TYPE_SIGNED},
    [GW_I32] = {"i32", 4, 4, TYPE_SIGNED},
    [GW_I64] = {"i64", 8, 8, TYPE_SIGNED},
    [GW_U8] = {"u8", 1, 1, TYPE_UNSIGNED},
    [GW_U16] = {"u16", 2, 2, TYPE_UNSIGNED},
    [GW_U32] = {"u32", 4, 4, TYPE_UNSIGNED},
    [GW_U64] = {"u64", 8, 8, TYPE_UNSIGNED},
    [GW_F32] = {"f32", 4, 4, TYPE_REAL},
    [GW_F64] = {"f64", 8, 8, TYPE_REAL},
    [GW_C32] = {"c32", 8, 4, TYPE_COMPLEX},
    [GW_C64] = {"c64", 16, 8, TYPE_COMPLEX},
    [GW_BOOL] = {"bool", 1, 1, TYPE_BOOL},
};

const char *type_name(gw_type type, char text[TYPE_TEXT])
{
    if (type > 0)
        snprintf(text, TYPE_TEXT, "%s", type_table[type].name);
    else
        snprintf(text, TYPE_TEXT, "opaque(%" PRId64 ")", -type);
    return text;
}
