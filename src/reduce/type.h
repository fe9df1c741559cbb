/* Element types. */
#ifndef GW_REDUCE_TYPE_H
#define GW_REDUCE_TYPE_H

#include "base/status.h"
#include "reduce/scalar.h"

#define TYPE_COUNT (GW_F64_F64 + 1)
#define TYPE_TEXT  32

enum type_class {
    TYPE_SIGNED = 1 << 0,
    TYPE_UNSIGNED = 1 << 1,
    TYPE_REAL = 1 << 2,
    TYPE_COMPLEX = 1 << 3,
    TYPE_BOOL = 1 << 4,
    TYPE_PAIR = 1 << 5,
    TYPE_INTEGER = TYPE_SIGNED | TYPE_UNSIGNED
};

struct type_facts {
    const char *name;
    int64_t bytes, alignment;
    int64_t unit; /* bytes of what MPI counts when it only moves them: a power of two */
    enum type_class class;
};

/* Entry 0 stands for the bytes of any opaque type. */
extern const struct type_facts type_table[TYPE_COUNT];

static inline const struct type_facts *type_facts(gw_type type)
{
    return &type_table[type > 0 ? type : 0];
}

static inline gw_status type_check(gw_type type)
{
    if (type == 0 || type >= TYPE_COUNT || type == INT64_MIN)
        return fail(GW_ERR_ARGUMENT,
                    "type is %" PRId64 "; it must be a type such as GW_F64, or GW_OPAQUE(bytes)",
                    type);
    return GW_OK;
}

static inline int64_t type_bytes(gw_type type)
{
    return type > 0 ? type_table[type].bytes : -type;
}

/* `bytes` as MPI counts them: in elements, or for pairs, wide and opaque types in bytes. */
static inline int64_t type_units(gw_type type, int64_t bytes)
{
    return bytes >> __builtin_ctzll((uint64_t)type_facts(type)->unit);
}

static inline enum half_format type_half(gw_type type)
{
    return type == GW_F16 ? HALF_F16 : type == GW_BF16 ? HALF_BF16 : NOT_HALF;
}

/* Whether its arithmetic is in wide.h: no kernel has that, and no MPI is relied on for it. */
static inline bool type_is_wide(gw_type type)
{
    return type >= GW_LONG_DOUBLE && type <= GW_U128;
}

/* The type in which a reduction's arithmetic is done. */
static inline gw_type type_computed(gw_type type)
{
    return type_half(type) == NOT_HALF ? type : GW_F32;
}

/* Returns `text`. */
const char *type_name(gw_type type, char text[TYPE_TEXT]);

#endif
