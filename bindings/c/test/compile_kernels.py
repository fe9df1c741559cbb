"""Usage: compile_kernels.py LIBHIPRTC SOURCE. The real hiprtc needs no GPU to compile."""

import re
import sys
from ctypes import CDLL, byref, c_char_p, c_size_t, c_void_p, create_string_buffer
from pathlib import Path

HEADER = Path(__file__).resolve().parents[3] / "include/gangway_device.h"
# In each kernel's metadata, which is MessagePack: a key, and then 0 or false.
NO_SCRATCH = [
    b".private_segment_fixed_size\0",
    b".sgpr_spill_count\0",
    b".vgpr_spill_count\0",
    b".uses_dynamic_stack\xc2",
]

hiprtc = CDLL(sys.argv[1])
source = Path(sys.argv[2]).read_bytes()


def one(text):
    return (c_char_p * 1)(text)


def product(program, kind):
    size = c_size_t()
    assert getattr(hiprtc, f"hiprtcGet{kind}Size")(program, byref(size)) == 0
    data = create_string_buffer(size.value + 1)
    assert getattr(hiprtc, f"hiprtcGet{kind}")(program, data) == 0
    return data.raw


def code_for(architecture):
    program = c_void_p()
    header = (1, one(HEADER.read_bytes()), one(HEADER.name.encode()))
    assert hiprtc.hiprtcCreateProgram(byref(program), source, b"kernels.hip", *header) == 0
    if hiprtc.hiprtcCompileProgram(program, 1, one(b"--offload-arch=" + architecture)) != 0:
        sys.exit(product(program, "ProgramLog").decode())
    return product(program, "Code")


architectures = (b"gfx90a", b"gfx942")
names = re.findall(rb"__global__ void\s+(?:__launch_bounds__\(\w+\)\s+)?(\w+)", source)
for architecture in architectures:
    code = code_for(architecture)
    assert b"amdgcn-amd-amdhsa--" + architecture in code
    for fact in NO_SCRATCH:
        assert code.count(fact) == len(names), f"a kernel uses scratch memory: see {fact[:-1]}"
    for name in names:
        # HIP finds a kernel by its descriptor, the symbol NAME.kd.
        assert b"\0" + name + b".kd\0" in code, name
        print(f"ok {name.decode()} compiles for {architecture.decode()}")
print(f"1..{len(architectures) * len(names)}")
