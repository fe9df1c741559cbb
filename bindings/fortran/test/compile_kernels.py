"""Usage: compile_kernels.py LIBHIPRTC SOURCE... The real hiprtc needs no GPU to compile."""

import re
import sys
from ctypes import CDLL, byref, c_char_p, c_size_t, c_void_p, create_string_buffer
from pathlib import Path

hiprtc = CDLL(sys.argv[1])
source = b"".join(Path(name).read_bytes() for name in sys.argv[2:])
program = c_void_p()


def product(kind):
    size = c_size_t()
    assert getattr(hiprtc, f"hiprtcGet{kind}Size")(program, byref(size)) == 0
    data = create_string_buffer(size.value + 1)
    assert getattr(hiprtc, f"hiprtcGet{kind}")(program, data) == 0
    return data.raw


assert hiprtc.hiprtcCreateProgram(byref(program), source, b"kernels.hip", 0, None, None) == 0
if hiprtc.hiprtcCompileProgram(program, 1, (c_char_p * 1)(b"--offload-arch=gfx90a")) != 0:
    sys.exit(product("ProgramLog").decode())
code = product("Code")
assert b"amdgcn-amd-amdhsa--gfx90a" in code
for name in re.findall(rb"__global__ void (\w+)", source):
    # HIP finds a kernel by its descriptor, the symbol NAME.kd.
    assert b"\0" + name + b".kd\0" in code, name
    print(f"ok {name.decode()} compiles for gfx90a")
