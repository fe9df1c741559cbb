"""The simulated device: each way in which it is harsh, and its likeness to the real libraries.

Also Gangway's own tests once more, on the CUDA face.
"""

import os
import re
import sys
from pathlib import Path

from harness import BUILD, ROOT, Job, locate

HERE = ROOT / "test/hipsim"
PROGRAMS = BUILD / "test"


def symbol_versions_are_real(status, output):
    assert status == 0, output
    real, simulated = (
        set(re.findall(r" T (hip(?!sim|rtc)\w+)@@(\S+)", listing))
        for listing in output.split("sim/hip6/libamdhip64.so.6:\n")
    )
    assert len(simulated) > 50
    assert simulated <= real, f"the real library lacks {sorted(simulated - real)}"


def exports_are_real(status, output):
    assert status == 0, output
    real, simulated = (
        set(re.findall(r" T ((?:cu|nvrtc)[A-Z]\w+)", listings))
        for listings in output.split("sim/cuda/libcuda.so.1:\n")
    )
    assert len(simulated) > 60
    assert simulated <= real, f"the real libraries lack {sorted(simulated - real)}"


def constants(name, header, folders, *options):
    includes = [f"-I{Path(locate(folder) or '', inside)}" for folder, inside in folders.items()]
    command = [sys.executable, HERE / "constants.py", HERE / header, *includes, *options]
    return Job(f"hipsim/{name}-headers", command, requires=[*folders, "c++"])


def on_cuda(name, command, mpi, ranks, slow=True, requires=(), **env):
    options = {"mpi": mpi, "ranks": ranks, "device": "sim", "timeout": 400, "slow": slow}
    env = {"HIPSIM_VERSION": "cuda", **env}
    return Job(f"cuda/{name}/{mpi}", command, env=env, requires=list(requires), **options)


def gangway_on_cuda():
    """With `rocm`, Open MPI runs its real CUDA component."""
    threads = {"GANGWAY_TEST_THREADS": "multiple"}
    matrix = [PROGRAMS / "matrix", "--seed=20", "device.runtime:CUDA 12.4"]
    once, aware = [*matrix, "--share=0"], "--aware=p2p,move,reduce"
    kernels = ["device.kernels:nvrtc", "enqueue.blocks:no"]
    yield on_cuda("matrix", [*once, aware, *kernels], "rocm", 4, slow=False, **threads)
    yield on_cuda("matrix", [*matrix, "--share=7", "--aware=none"], "mpich", 4)
    yield on_cuda(
        "matrix-without-nvrtc",
        [*once, aware, "device.kernels:copies"],
        "rocm",
        4,
        HIPSIM_NO_HIPRTC=1,
        GANGWAY_CACHE_DIR="/dev/null/none",
    )
    for protocol, devices in (("heap", 2), ("rccl", 4)):
        command = [*once, "--aware=none", f"--protocol={protocol}"]
        yield on_cuda(f"matrix-{protocol}", command, "mpich", 4, HIPSIM_DEVICES=devices, **threads)

    modes = ["every_mode/", "nonblocking/", "persistent/", "enqueued/", "held/", "threads/"]
    yield on_cuda("modes", [PROGRAMS / "unit_modes", *modes], "rocm", 2, **threads)
    yield on_cuda("capture", [PROGRAMS / "unit_modes", "capture/"], "mpich", 2, False, **threads)
    yield on_cuda("pair", [PROGRAMS / "unit_pair"], "mpich", 2)
    yield on_cuda("reduce", [PROGRAMS / "unit_reduce"], "rocm-nocuda", 3)
    yield on_cuda("grid", [PROGRAMS / "unit_grid"], "openmpi", 4, **threads)
    yield on_cuda("heap", [PROGRAMS / "unit_heap"], "rocm", 3, HIPSIM_DEVICES=2, **threads)
    yield on_cuda("rccl", [PROGRAMS / "unit_rccl"], "mpich", 3, HIPSIM_DEVICES=3, **threads)
    command = [PROGRAMS / "unit_fresh", "devices/views_need_not_be_on_the_current_device"]
    yield on_cuda("two-devices", command, "mpich", 2, slow=False, HIPSIM_DEVICES=2)

    if not os.environ.get("GANGWAY_TEST_ARRAYTYPE"):
        julia = ["julia", "--startup-file=no", "-O0", "--compile=min"]
        command = [*julia, ROOT / "bindings/julia/test/cuda.jl"]
        yield on_cuda("julia", command, "rocm", 2, requires=["julia"], HIPSIM_DEVICES=2)


def cuda_face():
    program = PROGRAMS / "hipsim-cuda"
    env = {"HIPSIM_VERSION": "cuda"}
    yield Job("hipsim/cuda", [program], requires=[program], device="sim", env=env)
    includes = ["-includecuda.h", "-includenvrtc.h"]
    yield constants("cuda", "cuda_api.h", {"cuda12": "include"}, *includes)
    stubs = Path(locate("cuda12") or "", "lib/stubs")
    simulated = [BUILD / "sim/cuda/libcuda.so.1", BUILD / "sim/cuda/libnvrtc.so.12"]
    yield Job(
        "hipsim/cuda-exports-are-real",
        ["nm", "-D", stubs / "libcuda.so", stubs / "libnvrtc.so", *simulated],
        requires=["cuda12", "nm"],
        check=exports_are_real,
    )


def jobs():
    yield from cuda_face()
    yield from gangway_on_cuda()
    folders = {"rccl-headers": "", "hip7-headers": ""}
    yield constants("rccl", "nccl.h", folders, "-D__HIP_PLATFORM_AMD__", "-includerccl/rccl.h")
    for version in (5, 6, 7):
        common = {"device": "sim", "env": {"HIPSIM_VERSION": str(version)}}
        program = BUILD / f"test/hipsim{version}"
        yield Job(f"hipsim/hip{version}", [program], requires=[program], **common)
        headers = f"hip{version}-headers"
        yield Job(
            f"hipsim/{headers}",
            [sys.executable, ROOT / "test/hipsim/headers.py", str(version), locate(headers) or ""],
            requires=[headers, "c++"],
            **common,
        )
    libraries = [Path(locate("hip6") or "", "lib"), BUILD / "sim/hip6"]
    yield Job(
        "hipsim/symbol-versions-are-real",
        ["nm", "-D", "--with-symbol-versions", *(path / "libamdhip64.so.6" for path in libraries)],
        requires=["hip6", "nm"],
        check=symbol_versions_are_real,
    )
