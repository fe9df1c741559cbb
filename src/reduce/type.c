#include "reduce/type.h"

#include "reduce/wide.h"

#include <stdio.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `t` is part of a name. */
#define PLAIN(t, as, class)                                                                        \
    {                                                                                              \
#t, sizeof(t_##as), _Alignof(t_##as), sizeof(t_##as), class                                \
    }
#define AS_BYTES(t, class)                                                                         \
    {                                                                                              \
#t, sizeof(t_##t), _Alignof(t_##t), 1, class                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

const struct type_facts type_table[TYPE_COUNT] = {
    [0] = PLAIN(opaque, u8, 0),
    [GW_I8] = PLAIN(i8, i8, TYPE_SIGNED),
    [GW_I16] = PLAIN(i16, i16, TYPE_SIGNED),
    [GW_I32] = PLAIN(i32, i32, TYPE_SIGNED),
    [GW_I64] = PLAIN(i64, i64, TYPE_SIGNED),
    [GW_U8] = PLAIN(u8, u8, TYPE_UNSIGNED),
    [GW_U16] = PLAIN(u16, u16, TYPE_UNSIGNED),
    [GW_U32] = PLAIN(u32, u32, TYPE_UNSIGNED),
    [GW_U64] = PLAIN(u64, u64, TYPE_UNSIGNED),
    [GW_F32] = PLAIN(f32, f32, TYPE_REAL),
    [GW_F64] = PLAIN(f64, f64, TYPE_REAL),
    [GW_C32] = PLAIN(c32, c32, TYPE_COMPLEX),
    [GW_C64] = PLAIN(c64, c64, TYPE_COMPLEX),
    [GW_BOOL] = PLAIN(bool, u8, TYPE_BOOL),
    [GW_F16] = PLAIN(f16, u16, TYPE_REAL),
    [GW_BF16] = PLAIN(bf16, u16, TYPE_REAL),
    [GW_I32_I32] = AS_BYTES(i32_i32, TYPE_PAIR),
    [GW_I64_I32] = AS_BYTES(i64_i32, TYPE_PAIR),
    [GW_F32_I32] = AS_BYTES(f32_i32, TYPE_PAIR),
    [GW_F64_I32] = AS_BYTES(f64_i32, TYPE_PAIR),
    [GW_I32_I64] = AS_BYTES(i32_i64, TYPE_PAIR),
    [GW_I64_I64] = AS_BYTES(i64_i64, TYPE_PAIR),
    [GW_F32_I64] = AS_BYTES(f32_i64, TYPE_PAIR),
    [GW_F64_I64] = AS_BYTES(f64_i64, TYPE_PAIR),
    [GW_LONG_DOUBLE] = AS_BYTES(long_double, TYPE_REAL),
    [GW_F128] = AS_BYTES(f128, TYPE_REAL),
    [GW_LONG_DOUBLE_COMPLEX] = AS_BYTES(long_double_complex, TYPE_COMPLEX),
    [GW_C128] = AS_BYTES(c128, TYPE_COMPLEX),
    [GW_I128] = AS_BYTES(i128, TYPE_SIGNED),
    [GW_U128] = AS_BYTES(u128, TYPE_UNSIGNED),
    [GW_F32_F32] = AS_BYTES(f32_f32, TYPE_PAIR),
    [GW_F64_F64] = AS_BYTES(f64_f64, TYPE_PAIR),
};

const char *type_name(gw_type type, char text[TYPE_TEXT])
{
    if (type > 0)
        snprintf(text, TYPE_TEXT, "%s", type_table[type].name);
    else
        snprintf(text, TYPE_TEXT, "opaque(%" PRId64 ")", -type);
    return text;
}
