#include "descriptor.h"

#include <stddef.h>
#include <string.h>

#ifdef CFI_ISO_FORTRAN_BINDING_H_
#define FLANG_DESCRIPTORS
#endif

#ifdef CFI_type_mask /* gfortran packs a category and a kind into the code */

Category descriptor_category(const Descriptor *descriptor)
{
    switch (descriptor->type & CFI_type_mask) {
    case CFI_type_Integer:
        return CATEGORY_INTEGER;
    case CFI_type_Logical:
        return CATEGORY_LOGICAL;
    case CFI_type_Real:
        return CATEGORY_REAL;
    case CFI_type_Complex:
        return CATEGORY_COMPLEX;
    case CFI_type_Character:
        return CATEGORY_CHARACTER;
    case CFI_type_struct:
        return CATEGORY_DERIVED;
    default:
        return CATEGORY_OTHER;
    }
}

#else

Category descriptor_category(const Descriptor *descriptor)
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
#ifdef FLANG_DESCRIPTORS
        {CFI_type_half_float, CATEGORY_REAL},
        {CFI_type_bfloat, CATEGORY_BFLOAT},
        {CFI_type_int_least16_t, CATEGORY_LOGICAL},
        {CFI_type_int_least32_t, CATEGORY_LOGICAL},
        {CFI_type_int_least64_t, CATEGORY_LOGICAL},
#endif
    };
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        if (descriptor->type == codes[i].code)
            return codes[i].category;
    return CATEGORY_OTHER;
}

#endif

/*
 * flang describes a c_ptr as it does any derived type, but follows such a descriptor with the
 * address of a record of the type. The module shows us a c_ptr, so that we know that type's record.
 */
static const void *c_ptr_record;

static const void *type_record(const Descriptor *scalar)
{
    const void *record = NULL;
#ifdef FLANG_DESCRIPTORS
    const char *end = (const char *)scalar + offsetof(Descriptor, dim);
    const bool has_addendum = end[-1] & 1;
    if (has_addendum)
        memcpy(&record, end, sizeof record);
#else
    (void)scalar;
#endif
    return record;
}

void gwf_show_c_ptr(void);

void gwf_note_c_ptr(const Descriptor *sample)
{
    c_ptr_record = type_record(sample);
}

__attribute__((constructor)) static void learn_c_ptr(void)
{
    gwf_show_c_ptr();
}

bool descriptor_is_c_ptr(const Descriptor *descriptor)
{
    if (descriptor->rank != 0)
        return false;
    if (c_ptr_record && descriptor->type == CFI_type_struct)
        return type_record(descriptor) == c_ptr_record;
    return descriptor->type == CFI_type_cptr;
}

bool descriptor_holds_address(const Descriptor *descriptor)
{
    return descriptor_is_c_ptr(descriptor) ||
           (descriptor->rank == 0 && descriptor->elem_len == sizeof(void *) &&
            descriptor_category(descriptor) == CATEGORY_INTEGER);
}

void *descriptor_pointer(const Descriptor *descriptor)
{
    void *pointer = NULL;
    if (descriptor->base_addr) /* gfortran 12 gives the constant c_null_ptr no address */
        memcpy(&pointer, descriptor->base_addr, sizeof pointer);
    return pointer;
}
