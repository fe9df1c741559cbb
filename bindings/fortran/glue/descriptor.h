/* What a C descriptor says, whichever compiler made it. Their differences stay in descriptor.c. */
#ifndef GWF_DESCRIPTOR_H
#define GWF_DESCRIPTOR_H

#include <ISO_Fortran_binding.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

typedef CFI_cdesc_t Descriptor;

typedef enum Category {
    CATEGORY_DERIVED,
    CATEGORY_INTEGER,
    CATEGORY_LOGICAL,
    CATEGORY_REAL,
    CATEGORY_BFLOAT, /* a real that its size does not tell from IEEE's half precision */
    CATEGORY_COMPLEX,
    CATEGORY_CHARACTER,
    CATEGORY_OTHER
} Category;

Category descriptor_category(const Descriptor *descriptor);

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
