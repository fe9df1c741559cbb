/* What a C descriptor says, whichever compiler made it. Their differences stay here. */
#ifndef GWF_DESCRIPTOR_H
#define GWF_DESCRIPTOR_H

#include <ISO_Fortran_binding.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

typedef CFI_cdesc_t Descriptor;

/* Numbered as gfortran's are, which makes the translation free there. */
typedef enum Category {
    CATEGORY_OTHER,
    CATEGORY_INTEGER,
    CATEGORY_LOGICAL,
    CATEGORY_REAL,
    CATEGORY_COMPLEX,
    CATEGORY_CHARACTER,
    CATEGORY_DERIVED,
    CATEGORY_BFLOAT,      /* a real that its size does not tell from IEEE's half precision */
    CATEGORY_LONG_DOUBLE, /* likewise from quad precision */
    CATEGORY_LONG_DOUBLE_COMPLEX,
    CATEGORIES
} Category;

#ifdef CFI_ISO_FORTRAN_BINDING_H_
#define FLANG_DESCRIPTORS
#endif

#ifdef CFI_type_mask /* gfortran packs a category and a kind into the code */

static inline Category descriptor_category(const Descriptor *descriptor)
{
    switch (descriptor->type & CFI_type_mask) {
    case CFI_type_Integer:
        return CATEGORY_INTEGER;
    case CFI_type_Logical:
        return CATEGORY_LOGICAL;
    case CFI_type_Real:
        return descriptor->elem_len > sizeof(double) && descriptor->type == CFI_type_long_double
                   ? CATEGORY_LONG_DOUBLE
                   : CATEGORY_REAL;
    case CFI_type_Complex:
        return descriptor->elem_len > 2 * sizeof(double) &&
                       descriptor->type == CFI_type_long_double_Complex
                   ? CATEGORY_LONG_DOUBLE_COMPLEX
                   : CATEGORY_COMPLEX;
    case CFI_type_Character:
        return CATEGORY_CHARACTER;
    case CFI_type_struct:
        return CATEGORY_DERIVED;
    default:
        return CATEGORY_OTHER;
    }
}

#else

static inline Category descriptor_category(const Descriptor *descriptor)
{
    /* Not a switch, because a compiler may give several names the same code. */
    static const struct {
        CFI_type_t code;
        Category category;
    } codes[] = {
        {CFI_type_struct, CATEGORY_DERIVED},
        {CFI_type_double, CATEGORY_REAL},
        {CFI_type_float, CATEGORY_REAL},
        {CFI_type_int32_t, CATEGORY_INTEGER},
        {CFI_type_int64_t, CATEGORY_INTEGER},
        {CFI_type_int16_t, CATEGORY_INTEGER},
        {CFI_type_int8_t, CATEGORY_INTEGER},
        {CFI_type_int, CATEGORY_INTEGER},
        {CFI_type_double_Complex, CATEGORY_COMPLEX},
        {CFI_type_float_Complex, CATEGORY_COMPLEX},
        {CFI_type_char, CATEGORY_CHARACTER},
        {CFI_type_Bool, CATEGORY_LOGICAL},
        {CFI_type_long_double, CATEGORY_LONG_DOUBLE},
        {CFI_type_long_double_Complex, CATEGORY_LONG_DOUBLE_COMPLEX},
#ifdef FLANG_DESCRIPTORS
        {CFI_type_half_float, CATEGORY_REAL},
        {CFI_type_bfloat, CATEGORY_BFLOAT},
        {CFI_type_int_least16_t, CATEGORY_LOGICAL},
        {CFI_type_int_least32_t, CATEGORY_LOGICAL},
        {CFI_type_int_least64_t, CATEGORY_LOGICAL},
        {CFI_type_int128_t, CATEGORY_INTEGER},
        {CFI_type_extended_double, CATEGORY_LONG_DOUBLE},
        {CFI_type_extended_double_Complex, CATEGORY_LONG_DOUBLE_COMPLEX},
        {CFI_type_float128, CATEGORY_REAL},
        {CFI_type_float128_Complex, CATEGORY_COMPLEX},
#endif
    };
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        if (descriptor->type == codes[i].code)
            return codes[i].category;
    return CATEGORY_OTHER;
}

#endif

static inline bool descriptor_is_integer(const Descriptor *descriptor, int max_rank)
{
    return descriptor->rank <= max_rank && descriptor_category(descriptor) == CATEGORY_INTEGER;
}

/** Whether it is one integer of the usual kind. */
static inline bool descriptor_is_int32(const Descriptor *descriptor)
{
    return descriptor->rank == 0 && descriptor->type == CFI_type_int32_t && descriptor->base_addr;
}

/** Whether it may be one of the module's handles, such as a type(gw_comm). */
static inline bool descriptor_is_handle(const Descriptor *descriptor)
{
    return descriptor->rank == 0 && descriptor->type == CFI_type_struct &&
           descriptor->elem_len == sizeof(uint64_t);
}

/** The MPI standard makes MPI_Comm and MPI_Op bind(c) types that hold only the integer handle. */
static inline bool descriptor_is_mpi_type(const Descriptor *descriptor)
{
    return descriptor->rank == 0 && descriptor->type == CFI_type_struct &&
           descriptor->elem_len == sizeof(int32_t);
}

/** Element `index` of integers or logicals. Returns whether it fits in `value`. */
bool descriptor_integer(const Descriptor *list, int64_t index, int64_t *value);

/** Whether it has integers of 4 or 8 bytes, which descriptor_assign can set. */
bool descriptor_takes_result(const Descriptor *variable);
void descriptor_assign(const Descriptor *variable, int64_t index, int32_t value);

/** Whether it is one type(c_ptr). */
bool descriptor_is_c_ptr(const Descriptor *descriptor);

/** Whether it is one c_ptr, or one integer of that size. */
bool descriptor_holds_address(const Descriptor *descriptor);

/** The address that it holds. */
void *descriptor_pointer(const Descriptor *descriptor);

/** The number of elements in a scalar, or in a vector that is not of assumed size. */
static inline int64_t descriptor_length(const Descriptor *descriptor)
{
    if (descriptor->rank == 0)
        return 1;
    /* gfortran 12 gives an empty array the extent upper - lower + 1, however negative. */
    return descriptor->dim[0].extent > 0 ? descriptor->dim[0].extent : 0;
}

/**
 * For an argument that is declared contiguous. Given q%y, gfortran makes no copy, and passes the
 * address of q itself, so only the gaps tell. flang leaves the step in a section of one element.
 */
static inline bool descriptor_has_lost_its_component(const Descriptor *vector)
{
#ifdef FLANG_DESCRIPTORS
    const int64_t shortest = 2;
#else
    const int64_t shortest = 1;
#endif
    return vector->rank == 1 && descriptor_length(vector) >= shortest &&
           vector->dim[0].sm != (CFI_index_t)vector->elem_len;
}

static inline bool descriptor_is_assumed_size(const Descriptor *descriptor)
{
    return descriptor->rank > 0 && descriptor->dim[descriptor->rank - 1].extent == -1;
}

/** Element `index` of a scalar or a vector. */
static inline char *descriptor_element(const Descriptor *descriptor, int64_t index)
{
    return (char *)descriptor->base_addr + (descriptor->rank ? index * descriptor->dim[0].sm : 0);
}

#pragma GCC visibility pop

#endif
