/* src/device/hip_abi.h against the real headers. Built once for each major version of HIP. */
#define __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <hip/hiprtc.h>
#include <hsa/hsa_ext_amd.h>

#include "device/hip_abi.h"
#include "device/runtime.h"
#include "signatures.hpp"

static_assert(HIP_VERSION_MAJOR == EXPECTED_MAJOR, "these are the headers of another version");

template <> constexpr bool same_struct<hip_ipc_handle, hipIpcMemHandle_t> = true;

namespace
{

/* A name that C++ overloads has no type. Each line here picks the C function, or won't compile. */
using AllocateAsync = hipError_t (*)(void **, size_t, hipStream_t);
namespace c_api
{
[[maybe_unused]] decltype(static_cast<AllocateAsync>(::hipMallocAsync)) hipMallocAsync;
}

namespace c_api
{
void functions_have_the_real_signatures()
{
    HIP_FUNCTIONS(COMPARE)
    HIP_OPTIONAL_FUNCTIONS(COMPARE)
    HIPRTC_FUNCTIONS(COMPARE)
    COMPARE(hipGetDeviceProperties, int, (void *, int))
}
} // namespace c_api
using c_api::functions_have_the_real_signatures;

void constants_have_the_real_values()
{
    CHECK_EQ(HIP_WAIT_EQUAL, hipStreamWaitValueEq);
    CHECK_EQ(HIP_CAN_WAIT_VALUE, hipDeviceAttributeCanUseStreamWaitValue);
    CHECK(HIP_OLDEST <= HIP_VERSION_MAJOR && HIP_VERSION_MAJOR <= HIP_NEWEST);
    CHECK_EQ(HIP_VERSION_MAJOR * HIP_VERSION_MAJOR_UNIT +
                 HIP_VERSION_MINOR * HIP_VERSION_MINOR_UNIT + HIP_VERSION_PATCH,
             HIP_VERSION);

    CHECK_EQ(HIP_OK, hipSuccess);
    CHECK_EQ(HIP_OK, HIPRTC_SUCCESS);
    CHECK_EQ(HIP_INVALID_VALUE, hipErrorInvalidValue);
    CHECK_EQ(HIP_OUT_OF_MEMORY, hipErrorOutOfMemory);
    CHECK_EQ(HIP_NO_DEVICE, hipErrorNoDevice);
    CHECK_EQ(HIP_INVALID_DEVICE, hipErrorInvalidDevice);
    CHECK_EQ(CAPTURE_RELAXED, hipStreamCaptureModeRelaxed);
    CHECK_EQ(CAPTURE_FIRST_ERROR, hipErrorStreamCaptureUnsupported);
    CHECK_EQ(CAPTURE_IMPLICIT, hipErrorStreamCaptureImplicit);
    CHECK_EQ(CAPTURE_LAST_ERROR, hipErrorStreamCaptureWrongThread);
    CHECK_EQ(HIP_INVALID_HANDLE, hipErrorInvalidHandle);
    CHECK_EQ(HIP_NOT_FOUND, hipErrorNotFound);
    CHECK_EQ(HIP_NOT_READY, hipErrorNotReady);

    CHECK_EQ(HIP_COPY_DEFAULT, hipMemcpyDefault);
#if HIP_VERSION >= 60200000
    CHECK_EQ(STREAM_LEGACY, hipStreamLegacy);
#endif
    CHECK_EQ(HIP_STREAM_NON_BLOCKING, hipStreamNonBlocking);
    CHECK_EQ(HIP_ATTACH_GLOBAL, hipMemAttachGlobal);
    CHECK_EQ(HIP_POINTER_BUFFER_ID, HIP_POINTER_ATTRIBUTE_BUFFER_ID);
    CHECK_EQ(HIP_POINTER_DEVICE, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
    CHECK_EQ(HIP_POINTER_IPC_CAPABLE, HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE);
    CHECK_EQ(HIP_LINK_XGMI, HSA_AMD_LINK_INFO_TYPE_XGMI);
    CHECK_EQ(HIP_PAGEABLE_ACCESS, hipDeviceAttributePageableMemoryAccess);
    CHECK_EQ(HIP_EVENT_RELEASE_TO_SYSTEM, hipEventReleaseToSystem);
    CHECK_EQ(HIP_DEVICE_FINE_GRAINED, hipDeviceMallocFinegrained);
#if HIP_VERSION >= 50500000
    CHECK_EQ(HIP_DEVICE_UNCACHED, hipDeviceMallocUncached);
#endif
    CHECK_EQ(HIP_HOST_PORTABLE, hipHostMallocPortable);
    CHECK_EQ(HIP_HOST_MAPPED, hipHostMallocMapped);
    CHECK_EQ(HIP_HOST_PORTABLE, hipHostRegisterPortable);
    CHECK_EQ(HIP_HOST_MAPPED, hipHostRegisterMapped);
    CHECK_EQ(HIP_HOST_COHERENT, hipHostMallocCoherent);
}

void pointer_attributes_have_the_real_layout()
{
#define FIELD(ours, real)                                                                          \
    CHECK_EQ(offsetof(hip_pointer_attributes, ours), offsetof(hipPointerAttribute_t, real));       \
    CHECK((stands_for<decltype(hip_pointer_attributes::ours),                                      \
                      decltype(hipPointerAttribute_t::real)>()))
#if HIP_VERSION_MAJOR >= 6
    FIELD(type, type);
#else
    FIELD(type, memoryType);
#endif
    FIELD(device, device);
    FIELD(device_pointer, devicePointer);
    FIELD(host_pointer, hostPointer);
    FIELD(is_managed, isManaged);
    FIELD(allocation_flags, allocationFlags);
    CHECK_EQ(sizeof(hip_pointer_attributes), sizeof(hipPointerAttribute_t));
}

/* The other two columns, stores_not_ready and virtual_pools, are behaviour that no header shows. */
void dialect_is_that_of_this_version()
{
    const hip_dialect &dialect = hip_dialects[HIP_VERSION_MAJOR - HIP_OLDEST];
    CHECK_EQ(dialect.host_type, hipMemoryTypeHost);
    CHECK_EQ(dialect.device_type, hipMemoryTypeDevice);
    CHECK_EQ(dialect.ipc_flags, hipIpcMemLazyEnablePeerAccess);
    CHECK_TEXT(dialect.get_properties, EXPANDED(hipGetDeviceProperties));
    CHECK_EQ(dialect.architecture_offset, offsetof(hipDeviceProp_t, gcnArchName));
    CHECK_EQ(offsetof(hipDeviceProp_t, name), 0);
    CHECK(sizeof(hipDeviceProp_t) <= HIP_PROPERTIES_CAPACITY);
}

} // namespace

int main(int argc, char **argv)
{
    static const check_test tests[] = {
        TEST(constants_have_the_real_values),
        TEST(pointer_attributes_have_the_real_layout),
        TEST(dialect_is_that_of_this_version),
        TEST(functions_have_the_real_signatures),
    };
    return check_main(argc, argv, tests, LENGTH(tests));
}
