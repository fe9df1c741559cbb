/* What many tests ask of HIP. */
#include "tests/check.h"

int *device_ints(size_t count)
{
    void *memory;
    OK(hipMalloc(&memory, count * sizeof(int)));
    return memory;
}

int *pinned_ints(size_t count)
{
    void *memory;
    OK(hipHostMalloc(&memory, count * sizeof(int), 0));
    return memset(memory, 0, count * sizeof(int));
}

hipStream_t new_stream(unsigned flags)
{
    hipStream_t stream;
    OK(hipStreamCreateWithFlags(&stream, flags));
    return stream;
}

int peek(const int *where)
{
    int value;
    OK(hipsim_copy_now(&value, where, sizeof value));
    return value;
}

void write_late(hipStream_t stream, int *where, int value)
{
    OK(hipsim_stream_copy(stream, where, &value, sizeof value));
}
