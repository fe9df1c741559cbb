#include "elements.h"

#include <complex.h>

#include "layouts.h"
#include "numbers.h"
#include "world.h"

const element_type element_types[] = {
    {"i8", GW_I8, SIGNED},
    {"i16", GW_I16, SIGNED},
    {"i32", GW_I32, SIGNED},
    {"i64", GW_I64, SIGNED},
    {"u8", GW_U8, UNSIGNED},
    {"u16", GW_U16, UNSIGNED},
    {"u32", GW_U32, UNSIGNED},
    {"u64", GW_U64, UNSIGNED},
    {"f32", GW_F32, REAL},
    {"f64", GW_F64, REAL},
    {"c32", GW_C32, COMPLEX},
    {"c64", GW_C64, COMPLEX},
    {"bool", GW_BOOL, BOOLEAN},
    {"f16", GW_F16, HALF},
    {"bf16", GW_BF16, HALF},
    {"i32_i32", GW_I32_I32, PAIR},
    {"i64_i32", GW_I64_I32, PAIR},
    {"f32_i32", GW_F32_I32, PAIR},
    {"f64_i32", GW_F64_I32, PAIR},
    {"i32_i64", GW_I32_I64, PAIR},
    {"i64_i64", GW_I64_I64, PAIR},
    {"f32_i64", GW_F32_I64, PAIR},
    {"f64_i64", GW_F64_I64, PAIR},
    {"opaque3", GW_OPAQUE(3), OPAQUE},
    {"opaque72", GW_OPAQUE(MAX_ELEMENT_BYTES), OPAQUE}, /* larger than the smallest chunk */
};
const int element_type_count = LENGTH(element_types);

static uint8_t add_with_toll(uint8_t lower, uint8_t higher)
{
    return (uint8_t)(lower + higher + 3);
}

/* The halves of a byte are m and c in the map x -> (m | 1) x + c, modulo 16. */
static uint8_t compose_maps(uint8_t lower, uint8_t higher)
{
    int slope = higher >> 4 | 1;
    return (uint8_t)((lower >> 4 | 1) * slope << 4 | ((lower * slope + higher) & 15));
}

enum { INTEGER = SIGNED | UNSIGNED, NUMBER = INTEGER | REAL | HALF, ANY = ~0 };

const reduction reductions[] = {
    {"sum", GW_SUM, .classes = NUMBER | COMPLEX},
    {"prod", GW_PROD, .classes = NUMBER | COMPLEX},
    {"min", GW_MIN, .classes = NUMBER | BOOLEAN},
    {"max", GW_MAX, .classes = NUMBER | BOOLEAN},
    {"land", GW_LAND, .classes = INTEGER | BOOLEAN},
    {"lor", GW_LOR, .classes = INTEGER | BOOLEAN},
    {"lxor", GW_LXOR, .classes = INTEGER | BOOLEAN},
    {"band", GW_BAND, .classes = INTEGER | BOOLEAN},
    {"bor", GW_BOR, .classes = INTEGER | BOOLEAN},
    {"bxor", GW_BXOR, .classes = INTEGER | BOOLEAN},
    {"minloc", GW_MINLOC, .classes = PAIR},
    {"maxloc", GW_MAXLOC, .classes = PAIR},
    {"commuting", GW_NULL, add_with_toll, ANY, GW_OP_COMMUTATIVE},
    {"ordered", GW_NULL, compose_maps, ANY, 0},
};
const int reduction_count = LENGTH(reductions);

/* A real number is a complex one cut short, and both are stored as floats or as doubles. */
static bool has_floats(const element_type *type)
{
    return type->type == GW_F32 || type->type == GW_C32;
}

static double complex load_number(const element_type *type, const void *element)
{
    float complex narrow = 0;
    double complex wide = 0;
    memcpy(has_floats(type) ? (void *)&narrow : (void *)&wide, element,
           (size_t)type_size(type->type));
    return has_floats(type) ? narrow : wide;
}

static void store_number(const element_type *type, double complex wide, void *element)
{
    float complex narrow = (float complex)wide;
    memcpy(element, has_floats(type) ? (void *)&narrow : (void *)&wide,
           (size_t)type_size(type->type));
}

/*
 * Gaussian primes, no two of them conjugate. No product of them has a part that is zero, whose sign
 * would depend on the order in which MPI multiplies.
 */
static double complex exact_number(uint64_t bits)
{
    static const double primes[][2] = {{2, 1}, {-2, 3}, {4, 1}, {-2, 5}, {6, 1}, {-4, 5}, {7, 2}};
    const double *prime = primes[(bits >> 8) % LENGTH(primes)];
    double scale = (bits & 1 ? -0.5 : 0.5) * (double)(1 << (bits >> 1 & 3));
    return scale * prime[0] + scale * prime[1] * I;
}

/* Six bits, so that the sum or product of four is exact in f32, though seldom in 16 bits. */
static double short_number(uint64_t bits)
{
    return (bits & 1 ? -1 : 1) * (double)(1 + (bits >> 8) % 63) / (4 << (bits >> 1 & 7));
}

/* The sum or product of four is exact even in bf16. */
static double tiny_number(uint64_t bits)
{
    return (bits & 1 ? -1 : 1) * (double)(1 + (bits >> 8) % 3) / (1 << (bits >> 1 & 3));
}

/* Few values, so that there are ties, and indices of either sign that need all their bytes. */
static located exact_pair(const element_type *type, uint64_t bits)
{
    pair_members members = members_of(type->type);
    double value = ((double)(bits % 3) - 1) * (type_size(members.value) == 8 ? 0x1p33 + 1 : 3);
    return (located){value, (int64_t)scramble(bits) >> (members.index == GW_I64 ? 20 : 32)};
}

/*
 * Integers use all their bits, so that sums and products wrap round and half of the unsigned ones
 * have their top bit set: some MPIs saturate the former and compare the latter as signed.
 */
void element_make(const element_type *type, gw_op op, bool rounds_each_step, uint64_t key,
                  void *element)
{
    uint64_t bits = scramble(key);
    if (op != GW_NULL && (type->class & (REAL | COMPLEX))) {
        store_number(type, exact_number(bits), element);
        return;
    }
    if (op != GW_NULL && type->class == HALF) {
        number_store(type->type, rounds_each_step ? tiny_number(bits) : short_number(bits),
                     element);
        return;
    }
    if (op != GW_NULL && type->class == PAIR) {
        pair_store(type->type, exact_pair(type, bits), element);
        return;
    }
    if (type->class == BOOLEAN)
        bits &= 1;
    else if ((op == GW_LAND || op == GW_LOR || op == GW_LXOR) && scramble(bits) % 5 < 2)
        bits = 0;
    uint64_t words[MAX_ELEMENT_BYTES / 8] = {bits};
    int64_t size = type_size(type->type);
    for (int64_t word = 1; word * 8 < size; word++)
        words[word] = scramble(words[word - 1]);
    memcpy(element, words, (size_t)size);
}

static double complex fold_numbers(gw_op op, double complex a, double complex b)
{
    if (op == GW_SUM)
        return a + b;
    if (op == GW_PROD)
        return a * b;
    return (creal(a) < creal(b)) == (op == GW_MIN) ? a : b;
}

/* `sign` is the sign bit, or 0: flipping it puts signed numbers in unsigned order. */
static uint64_t fold_integers(gw_op op, uint64_t a, uint64_t b, uint64_t sign)
{
    switch (op) {
    case GW_SUM:
        return a + b;
    case GW_PROD:
        return a * b;
    case GW_MIN:
        return (a ^ sign) < (b ^ sign) ? a : b;
    case GW_MAX:
        return (a ^ sign) > (b ^ sign) ? a : b;
    case GW_LAND:
        return a && b;
    case GW_LOR:
        return a || b;
    case GW_LXOR:
        return !a != !b;
    case GW_BAND:
        return a & b;
    case GW_BOR:
        return a | b;
    case GW_BXOR:
        return a ^ b;
    default:
        give_up("the reference lacks an operator");
    }
}

static located fold_pairs(gw_op op, located a, located b)
{
    if (a.value == b.value)
        return a.index < b.index ? a : b;
    return (a.value < b.value) == (op == GW_MINLOC) ? a : b;
}

static void fold(const element_type *type, const reduction *how, uint8_t *total,
                 const uint8_t *next)
{
    gw_op op = how->op;
    size_t size = (size_t)type_size(type->type);
    if (how->on_bytes) {
        for (size_t at = 0; at < size; at++)
            total[at] = how->on_bytes(total[at], next[at]);
        return;
    }
    if (type->class == PAIR) {
        pair_store(type->type,
                   fold_pairs(op, pair_load(type->type, total), pair_load(type->type, next)),
                   total);
        return;
    }
    if (type->class & (REAL | COMPLEX)) {
        store_number(type, fold_numbers(op, load_number(type, total), load_number(type, next)),
                     total);
        return;
    }
    uint64_t a = 0;
    uint64_t b = 0;
    memcpy(&a, total, size);
    memcpy(&b, next, size);
    a = fold_integers(op, a, b, type->class == SIGNED ? UINT64_C(1) << (8 * size - 1) : 0);
    memcpy(total, &a, size);
}

void element_reduce(const element_type *type, const reduction *how, const unsigned char *terms,
                    int count, void *result)
{
    int64_t size = type_size(type->type);
    if (type->class == HALF && !how->on_bytes) {
        double total = number_load(type->type, terms);
        for (int i = 1; i < count; i++)
            total = creal(fold_numbers(how->op, total, number_load(type->type, terms + i * size)));
        number_store(type->type, total, result);
        return;
    }
    memcpy(result, terms, (size_t)size);
    for (int i = 1; i < count; i++)
        fold(type, how, result, terms + i * size);
}
