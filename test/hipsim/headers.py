#!/usr/bin/env python3
"""Usage: headers.py VERSION INCLUDE_FOLDER

Check the simulator against the real headers of one version of HIP: compile a program with them,
and run it on the simulator of that version.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from harness import BUILD  # noqa: E402

# Each attribute that hipDeviceProp_t also holds, and its field.
FIELDS = {
    "CanMapHostMemory": "canMapHostMemory",
    "ConcurrentKernels": "concurrentKernels",
    "ConcurrentManagedAccess": "concurrentManagedAccess",
    "CooperativeLaunch": "cooperativeLaunch",
    "Integrated": "integrated",
    "ComputeCapabilityMajor": "major",
    "ComputeCapabilityMinor": "minor",
    "ManagedMemory": "managedMemory",
    "MaxBlockDimX": "maxThreadsDim[0]",
    "MaxBlockDimY": "maxThreadsDim[1]",
    "MaxBlockDimZ": "maxThreadsDim[2]",
    "MaxGridDimX": "maxGridSize[0]",
    "MaxGridDimY": "maxGridSize[1]",
    "MaxGridDimZ": "maxGridSize[2]",
    "MaxThreadsPerBlock": "maxThreadsPerBlock",
    "MaxThreadsPerMultiProcessor": "maxThreadsPerMultiProcessor",
    "MaxPitch": "memPitch",
    "MultiprocessorCount": "multiProcessorCount",
    "PageableMemoryAccess": "pageableMemoryAccess",
    "PciBusId": "pciBusID",
    "PciDeviceId": "pciDeviceID",
    "PciDomainID": "pciDomainID",
    "MaxSharedMemoryPerBlock": "sharedMemPerBlock",
    "WarpSize": "warpSize",
    "IsLargeBar": "isLargeBar",
}
FIELDS_FROM_6 = {"MemoryPoolsSupported": "memoryPoolsSupported"}

PROGRAM = """
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <stdio.h>
#include <string.h>

static int wrong, all_wrong, reported;
#define EXPECT(condition) (void)((condition) || (wrong = printf("# false: %%s\\n", #condition)))

static void report(const char *name)
{
    printf("%%s %%s\\n", wrong ? "not ok" : "ok", name);
    all_wrong |= wrong;
    wrong = 0;
    reported++;
}

static long attribute(hipDeviceAttribute_t id)
{
    int value;
    return hipDeviceGetAttribute(&value, id, 0) == hipSuccess ? value : -1;
}

static int type_of(void *pointer)
{
    hipPointerAttribute_t found;
    EXPECT(hipPointerGetAttributes(&found, pointer) == hipSuccess);
    EXPECT(found.devicePointer == pointer);
    return found.%(type)s;
}

int main()
{
    %(constants)s
    report("constants_have_the_real_values");

    struct { hipDeviceProp_t all; char after; } got;
    memset(&got, 1, sizeof got);
    EXPECT(hipGetDeviceProperties(&got.all, 0) == hipSuccess);
    EXPECT(got.after == 1 && (&got.after)[-1] == 0);
    EXPECT(strcmp(got.all.gcnArchName, "gfx90a:sramecc+:xnack-") == 0);
    EXPECT(got.all.totalGlobalMem == 123 << 20);
    %(fields)s
    report("device_properties_have_the_real_layout");

    void *device, *pinned;
    EXPECT(hipMalloc(&device, 8) == hipSuccess && type_of(device) == hipMemoryTypeDevice);
    EXPECT(hipHostMalloc(&pinned, 8, 0) == hipSuccess && type_of(pinned) == hipMemoryTypeHost);
    report("memory_types_are_those_of_this_version");

    hipIpcMemHandle_t own;
    EXPECT(hipIpcGetMemHandle(&own, device) == hipSuccess);
    EXPECT(hipIpcOpenMemHandle(&device, own, hipIpcMemLazyEnablePeerAccess) ==
           hipErrorInvalidContext);
    report("ipc_flag_is_that_of_this_version");
    printf("1..%%d\\n", reported);
    return all_wrong != 0;
}
"""


def constants() -> list[tuple[str, str]]:
    found = re.findall(r"^    (\w+) = (\w+),$", (HERE / "hip.h").read_text(), re.MULTILINE)
    errors = re.findall(r"^ERROR\((\w+), (\d+),", (HERE / "errors.def").read_text(), re.MULTILINE)
    assert found and errors
    return found + errors


def program(version: int) -> str:
    fields = {**FIELDS, **(FIELDS_FROM_6 if version >= 6 else {})}
    return PROGRAM % {
        "type": "type" if version >= 6 else "memoryType",
        "constants": "\n".join(f"EXPECT({name} == {value});" for name, value in constants()),
        "fields": "\n".join(
            f"EXPECT((long)got.all.{field} == attribute(hipDeviceAttribute{name}));"
            for name, field in fields.items()
        ),
    }


def main(version: int, headers: str) -> int:
    library = BUILD / f"sim/hip{version}/libamdhip64.so"
    with tempfile.TemporaryDirectory() as scratch:
        binary = Path(scratch, "check")
        compiler = ["c++", "-w", "-D__HIP_PLATFORM_AMD__", f"-I{headers}", f"-o{binary}"]
        command = [*compiler, "-xc++", "-", "-xnone", str(library)]
        subprocess.run(command, input=program(version), text=True, check=True)
        return subprocess.call([binary], env={**os.environ, "HIPSIM_MEMORY_MB": "123"})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(int(sys.argv[1]), sys.argv[2]))
