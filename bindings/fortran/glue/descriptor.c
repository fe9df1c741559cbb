#include "descriptor.h"

#include <stddef.h>
#include <string.h>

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

void gwf2_show_c_ptr(void);

void gwf2_note_c_ptr(const Descriptor *sample)
{
    c_ptr_record = type_record(sample);
}

__attribute__((constructor)) static void learn_c_ptr(void)
{
    gwf2_show_c_ptr();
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

bool descriptor_integer(const Descriptor *list, int64_t index, int64_t *value)
{
    const void *element = descriptor_element(list, index);
    __extension__ __int128 wide = 0;
    switch (list->elem_len) {
    case sizeof(int8_t):
        wide = (int64_t) * (const int8_t *)element;
        break;
    case sizeof(int16_t):
        wide = *(const int16_t *)element;
        break;
    case sizeof(int32_t):
        wide = *(const int32_t *)element;
        break;
    case sizeof(int64_t):
        wide = *(const int64_t *)element;
        break;
    default:
        memcpy(&wide, element, sizeof wide);
    }
    *value = (int64_t)wide;
    return *value == wide;
}

bool descriptor_takes_result(const Descriptor *variable)
{
    return descriptor_is_integer(variable, 1) &&
           (variable->elem_len == sizeof(int32_t) || variable->elem_len == sizeof(int64_t));
}

void descriptor_assign(const Descriptor *variable, int64_t index, int32_t value)
{
    void *element = descriptor_element(variable, index);
    if (variable->elem_len == sizeof(int32_t))
        *(int32_t *)element = value;
    else
        *(int64_t *)element = value;
}
