/* src/device/cuda_abi.h against the real headers. Built once for each major version of CUDA. */
#include <cuda.h>
#include <nvrtc.h>

#include "device/cuda_abi.h"
#include "device/runtime.h"
#include "signatures.hpp"

static_assert(CUDA_VERSION / 1000 == EXPECTED_MAJOR, "these are the headers of another version");

template <> constexpr bool same_struct<cuda_ipc_handle, CUipcMemHandle> = true;
template <> constexpr bool same_struct<cuda_copy_2d, CUDA_MEMCPY2D> = true;

namespace
{

void functions_have_the_real_signatures()
{
    CUDA_FUNCTIONS(COMPARE)
    NVRTC_FUNCTIONS(COMPARE)
}

/* The header renames a function that has changed, and the driver keeps the old one as it was. */
void functions_have_their_current_names()
{
#define RENAMED(name, result, list) CHECK_TEXT(EXPANDED(name), #name);
    CUDA_FUNCTIONS(RENAMED)
}

void constants_have_the_real_values()
{
    CHECK(CUDA_OLDEST <= CUDA_VERSION / CUDA_VERSION_MAJOR_UNIT);
    CHECK_EQ(CUDA_VERSION % CUDA_VERSION_MINOR_UNIT, 0);

    CHECK_EQ(CUDA_OK, CUDA_SUCCESS);
    CHECK_EQ(CUDA_OK, NVRTC_SUCCESS);
    CHECK_EQ(CUDA_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE);
    CHECK_EQ(CUDA_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
    CHECK_EQ(CUDA_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY);
    CHECK_EQ(CUDA_NO_DEVICE, CUDA_ERROR_NO_DEVICE);
    CHECK_EQ(CUDA_NOT_READY, CUDA_ERROR_NOT_READY);

    CHECK_EQ(CUDA_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    CHECK_EQ(CUDA_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    CHECK_EQ(CUDA_PEER_ACCESS, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED);
    CHECK_EQ(CUDA_PEER_ATOMICS, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED);

    CHECK_EQ(CUDA_POINTER_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
    CHECK_EQ(CUDA_POINTER_MANAGED, CU_POINTER_ATTRIBUTE_IS_MANAGED);
    CHECK_EQ(CUDA_POINTER_DEVICE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
    CHECK_EQ(CAPTURE_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED);
    CHECK_EQ(CAPTURE_FIRST_ERROR, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    CHECK_EQ(CAPTURE_IMPLICIT, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    CHECK_EQ(CAPTURE_LAST_ERROR, CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);
    CHECK_EQ(CUDA_PAGEABLE_ACCESS, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
    CHECK_EQ(CUDA_POINTER_BUFFER_ID, CU_POINTER_ATTRIBUTE_BUFFER_ID);
    CHECK_EQ(CUDA_POINTER_IPC_CAPABLE, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE);
    CHECK_EQ(CUDA_MEMORY_HOST, CU_MEMORYTYPE_HOST);
    CHECK_EQ(CUDA_MEMORY_DEVICE, CU_MEMORYTYPE_DEVICE);
    CHECK_EQ(CUDA_MEMORY_UNIFIED, CU_MEMORYTYPE_UNIFIED);

    CHECK_EQ(CUDA_HOST_PORTABLE, CU_MEMHOSTALLOC_PORTABLE);
    CHECK_EQ(CUDA_HOST_MAPPED, CU_MEMHOSTALLOC_DEVICEMAP);
    CHECK_EQ(CUDA_HOST_PORTABLE, CU_MEMHOSTREGISTER_PORTABLE);
    CHECK_EQ(CUDA_HOST_MAPPED, CU_MEMHOSTREGISTER_DEVICEMAP);
    CHECK_EQ(CUDA_ATTACH_GLOBAL, CU_MEM_ATTACH_GLOBAL);
    CHECK_EQ(CUDA_IPC_ENABLE_PEERS, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    CHECK_EQ(CUDA_STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING);
    CHECK_EQ(CUDA_EVENT_DISABLE_TIMING, CU_EVENT_DISABLE_TIMING);
    CHECK_EQ(CUDA_WAIT_EQUAL, CU_STREAM_WAIT_VALUE_EQ);
    CHECK_EQ(STREAM_LEGACY, CU_STREAM_LEGACY);
}

void copy_has_the_real_layout()
{
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments name members. */
#define FIELD(ours, real)                                                                          \
    CHECK_EQ(offsetof(cuda_copy_2d, ours), offsetof(CUDA_MEMCPY2D, real));                         \
    CHECK((stands_for<decltype(cuda_copy_2d{}.ours), decltype(CUDA_MEMCPY2D::real)>()))
#define SIDE(ours, real)                                                                           \
    FIELD(ours.x, real##XInBytes);                                                                 \
    FIELD(ours.y, real##Y);                                                                        \
    FIELD(ours.memory, real##MemoryType);                                                          \
    FIELD(ours.host, real##Host);                                                                  \
    FIELD(ours.address, real##Device);                                                             \
    FIELD(ours.array, real##Array);                                                                \
    FIELD(ours.pitch, real##Pitch)
    /* NOLINTEND(bugprone-macro-parentheses) */
    SIDE(from, src);
    SIDE(to, dst);
    FIELD(width, WidthInBytes);
    FIELD(rows, Height);
}

} // namespace

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(constants_have_the_real_values),
        TEST(copy_has_the_real_layout),
        TEST(functions_have_the_real_signatures),
        TEST(functions_have_their_current_names),
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
