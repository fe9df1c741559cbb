/* Choosing a device, and asking about it. */
#include "runtime/device.h"

#include "kernel/abi.h"
#include "runtime/calls.h"

#include <stdio.h>
#include <string.h>

#define NAME "Simulated AMD GPU (hipsim)"

/* The two layouts of hipDeviceProp_t: the one of HIP 5, and R0600. */
enum layout { OLD, R0600 };

static const struct {
    size_t bytes, total_memory, architecture;
} layouts[] = {[OLD] = {792, 256, 396}, [R0600] = {1472, 288, 1160}};

/*
 * Each attribute, with the offset of its field in each layout, or 0. The few fields of type size_t
 * get their low half.
 */
static const struct attribute {
    int id, value;
    size_t offset[2];
} attributes[] = {
    {hipDeviceAttributeCanMapHostMemory, 1, {388, 400}},
    {hipDeviceAttributeCanUseHostPointerForRegisteredMem, 0, {0}},
    {hipDeviceAttributeConcurrentKernels, 1, {360, 576}},
    {hipDeviceAttributeConcurrentManagedAccess, 1, {780, 676}},
    {hipDeviceAttributeCooperativeLaunch, 0, {0}},
    {hipDeviceAttributeIntegrated, 0, {0}},
    {hipDeviceAttributeComputeCapabilityMajor, 9, {328, 360}},
    {hipDeviceAttributeComputeCapabilityMinor, 0, {332, 364}},
    {hipDeviceAttributeManagedMemory, 1, {772, 652}},
    {hipDeviceAttributeMaxBlockDimX, HIPSIM_MAX_THREADS, {284, 324}},
    {hipDeviceAttributeMaxBlockDimY, HIPSIM_MAX_THREADS, {288, 328}},
    {hipDeviceAttributeMaxBlockDimZ, HIPSIM_MAX_THREADS, {292, 332}},
    {hipDeviceAttributeMaxGridDimX, INT32_MAX, {296, 336}},
    {hipDeviceAttributeMaxGridDimY, MAX_GRID_YZ, {300, 340}},
    {hipDeviceAttributeMaxGridDimZ, MAX_GRID_YZ, {304, 344}},
    {hipDeviceAttributeMaxThreadsPerBlock, HIPSIM_MAX_THREADS, {280, 320}},
    {hipDeviceAttributeMaxThreadsPerMultiProcessor, 2048, {344, 624}},
    {hipDeviceAttributeMaxPitch, INT32_MAX, {712, 312}},
    {hipDeviceAttributeMultiprocessorCount, 4, {336, 388}},
    {hipDeviceAttributePageableMemoryAccess, 0, {784, 672}},
    {hipDeviceAttributePciBusId, 0x10, {368, 584}},
    {hipDeviceAttributePciDeviceId, 0, {0}},
    {hipDeviceAttributePciDomainID, 0, {0}},
    {hipDeviceAttributeMaxSharedMemoryPerBlock, MAX_SHARED_BYTES, {264, 296}},
    {hipDeviceAttributeWarpSize, 64, {276, 308}},
    {hipDeviceAttributeMemoryPoolsSupported, 1, {0, 744}},
    {hipDeviceAttributeIsLargeBar, 0, {0}},
    {hipDeviceAttributeCanUseStreamWaitValue, 1, {0}},
    {hipDeviceAttributeFineGrainSupport, 1, {0}},
};

static bool peer_access[MAX_DEVICES][MAX_DEVICES];

bool device_reaches(int device, int owner)
{
    return device == owner || peer_access[device][owner];
}

static int value_on(int device, const struct attribute *attribute)
{
    if (attribute->id == hipDeviceAttributePageableMemoryAccess)
        return settings.pageable;
    bool by_device = attribute->id == hipDeviceAttributePciBusId;
    return attribute->value + (by_device ? settings.physical[device] : 0);
}

static hipError_t get_attribute(int *value, int id, int device)
{
    TRY(sim_check_device(device));
    for (size_t i = 0; i < LENGTH(attributes); i++) {
        if (attributes[i].id == id) {
            *value = value_on(device, &attributes[i]);
            return hipSuccess;
        }
    }
    return MISUSE(hipErrorInvalidValue, "the simulator does not have attribute %d", id);
}

static hipError_t get_properties(char *properties, int device, enum layout layout)
{
    REQUIRE(properties != NULL);
    TRY(sim_check_device(device));
    static const char architecture[] = HIPSIM_ARCHITECTURE ":sramecc+:xnack-";
    memset(properties, 0, layouts[layout].bytes);
    memcpy(properties, NAME, sizeof NAME);
    memcpy(properties + layouts[layout].total_memory, &settings.memory_bytes, sizeof(size_t));
    memcpy(properties + layouts[layout].architecture, architecture, sizeof architecture);
    for (size_t i = 0; i < LENGTH(attributes); i++) {
        int value = value_on(device, &attributes[i]);
        if (attributes[i].offset[layout])
            memcpy(properties + attributes[i].offset[layout], &value, sizeof value);
    }
    return hipSuccess;
}

static hipError_t get_version(int *version)
{
    REQUIRE(version != NULL);
    *version = hipsim_version() * 10000000 + release()->minor * 100000 + release()->patch;
    return hipSuccess;
}

hipError_t hipRuntimeGetVersion(int *version)
{
    ENTER(hipRuntimeGetVersion);
    return get_version(version);
}

hipError_t hipDriverGetVersion(int *version)
{
    ENTER(hipDriverGetVersion);
    return get_version(version);
}

hipError_t hipInit(unsigned flags)
{
    ENTER(hipInit);
    REQUIRE(flags == 0);
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count)
{
    if (count)
        *count = 0;
    ENTER(hipGetDeviceCount);
    REQUIRE(count != NULL);
    *count = settings.device_count;
    return hipSuccess;
}

hipError_t hipGetDevice(int *device)
{
    ENTER(hipGetDevice);
    REQUIRE(device != NULL);
    *device = current_device;
    return hipSuccess;
}

hipError_t hipSetDevice(int device)
{
    ENTER(hipSetDevice);
    TRY(sim_check_device(device));
    current_device = device;
    return hipSuccess;
}

hipError_t hipDeviceGet(int *device, int ordinal)
{
    ENTER(hipDeviceGet);
    REQUIRE(device != NULL);
    TRY(sim_check_device(ordinal));
    *device = ordinal;
    return hipSuccess;
}

hipError_t hipDeviceGetName(char *name, int size, int device)
{
    ENTER(hipDeviceGetName);
    REQUIRE(name != NULL && size > 0);
    TRY(sim_check_device(device));
    snprintf(name, (size_t)size, "%s", NAME);
    return hipSuccess;
}

hipError_t hipDeviceGetPCIBusId(char *id, int size, int device)
{
    ENTER(hipDeviceGetPCIBusId);
    REQUIRE(id != NULL && size > 12);
    int bus;
    TRY(get_attribute(&bus, hipDeviceAttributePciBusId, device));
    snprintf(id, (size_t)size, "0000:%02x:00.0", (unsigned)bus);
    return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int *value, int attribute, int device)
{
    ENTER(hipDeviceGetAttribute);
    REQUIRE(value != NULL);
    return get_attribute(value, attribute, device);
}

hipError_t hipGetDeviceProperties(void *properties, int device)
{
    ENTER(hipGetDeviceProperties);
    return get_properties(properties, device, OLD);
}

hipError_t hipGetDevicePropertiesR0600(void *properties, int device)
{
    ENTER(hipGetDevicePropertiesR0600);
    return get_properties(properties, device, R0600);
}

hipError_t hipDeviceTotalMem(size_t *bytes, int device)
{
    ENTER(hipDeviceTotalMem);
    REQUIRE(bytes != NULL);
    TRY(sim_check_device(device));
    *bytes = settings.memory_bytes;
    return hipSuccess;
}

hipError_t hipDeviceCanAccessPeer(int *can, int device, int peer)
{
    ENTER(hipDeviceCanAccessPeer);
    REQUIRE(can != NULL);
    TRY(sim_check_device(device));
    TRY(sim_check_device(peer));
    *can = device != peer;
    return hipSuccess;
}

hipError_t hipExtGetLinkTypeAndHopCount(int device, int peer, uint32_t *link, uint32_t *hops)
{
    enum { HSA_PCIE = 2, HSA_XGMI = 4 };
    ENTER(hipExtGetLinkTypeAndHopCount);
    REQUIRE(link != NULL && hops != NULL && device != peer && device >= 0 && peer >= 0);
    TRY(sim_check_device(device));
    TRY(sim_check_device(peer));
    *link = settings.pcie ? HSA_PCIE : HSA_XGMI;
    *hops = settings.pcie ? 2 : 1;
    return hipSuccess;
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags)
{
    ENTER(hipDeviceEnablePeerAccess);
    TRY(sim_check_device(peer));
    REQUIRE(flags == 0 && peer != current_device);
    if (peer_access[current_device][peer])
        return REFUSE(hipErrorPeerAccessAlreadyEnabled, "device %d is already a peer", peer);
    peer_access[current_device][peer] = true;
    return hipSuccess;
}
