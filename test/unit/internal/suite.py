"""The library's parts on their own, and what it declares of others against the real thing."""

import re
from pathlib import Path

from harness import BUILD, ROOT, Job, locate
from harness.job import counted

HERE = ROOT / "test/unit/internal"
PROGRAMS = BUILD / "test/internal"


def code_of(path):
    return re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)


def covers(header, test):
    """A check that the test passes, and that it names each constant of the header."""

    def check(status, output):
        assert status == 0 and "ok constants_have_the_real_values" in output, output
        declared = re.findall(
            r"\b((?:HIP|CUDA|NCCL|UCX)_\w+) +[=\d]", code_of(ROOT / "src" / header)
        )
        assert declared
        unchecked = set(declared) - set(re.findall(r"\w+", code_of(HERE / test)))
        assert not unchecked, f"{test} does not check {sorted(unchecked)}"

    return check


def kernel_names():
    text = "".join(code_of(path) for path in sorted(ROOT.glob("src/*/*.hip")))
    return re.findall(r"__global__\s+void\s+(?:__launch_bounds__\(.*?\)\s+)?(\w+)\(", text)


def reduces_device_memory_on_both_ranks(status, output):
    assert status == 0, output
    ranks = re.findall(r"gangway\[(\d+)\]: gw_allreduce: .*device memory, 512 bytes", output)
    assert set(ranks) == {"0", "1"}, output


def compiles_once(status, output):
    assert not counted(status, output).failures and output.count("compiling gw_pack") == 1, output


def jobs():
    for name in ("cache", "claims", "closures", "handles", "layouts", "loops", "settings"):
        yield Job(f"internal/{name}", [PROGRAMS / name])
    yield Job("internal/mailboxes", [PROGRAMS / "mailboxes"], cores=2)
    yield Job("internal/sharing", [PROGRAMS / "sharing"], cores=2)
    for name in ("fold", "pack", "pack_launch", "tiles"):
        yield Job(f"internal/{name}", [PROGRAMS / name], device="any")
    yield Job(
        "internal/aarch64",
        [HERE / "aarch64.sh", BUILD / "aarch64", locate("arm64-libffi") or ""],
        cores=2,
        timeout=300,
        requires=["aarch64-linux-gnu-gcc", "qemu-aarch64", "arm64-libffi"],
        slow=True,
    )

    for major in (5, 6, 7):
        program = PROGRAMS / f"hip{major}_abi"
        yield Job(f"internal/hip{major}-abi", [program], requires=[f"hip{major}-headers"])
    yield Job(
        "internal/every-hip-constant-is-checked",
        [PROGRAMS / "hip7_abi", "constants"],
        requires=["hip7-headers"],
        check=covers("device/hip_abi.h", "hip_abi.cpp"),
    )

    for major in (12, 13):
        toolkit = f"cuda{major}"
        yield Job(f"internal/{toolkit}-abi", [PROGRAMS / f"{toolkit}_abi"], requires=[toolkit])
        yield Job(
            f"internal/kernels-with-real-nvrtc{major}",
            [PROGRAMS / "nvrtc", str(major), *kernel_names()],
            env={"LD_LIBRARY_PATH": Path(locate(toolkit) or "", "lib")},
            requires=[toolkit],
            timeout=300,
            slow=True,
        )
    yield Job(
        "internal/every-cuda-constant-is-checked",
        [PROGRAMS / "cuda13_abi", "constants"],
        requires=["cuda13"],
        check=covers("device/cuda_abi.h", "cuda_abi.cpp"),
    )
    rccl = ["rccl-headers", "hip7-headers"]
    yield Job("internal/rccl-abi", [PROGRAMS / "ccl_abi"], requires=rccl)
    yield Job(
        "internal/every-rccl-constant-is-checked",
        [PROGRAMS / "ccl_abi", "constants"],
        requires=rccl,
        check=covers("device/ccl_abi.h", "ccl_abi.cpp"),
    )
    yield Job(
        "internal/runtimes",
        [PROGRAMS / "runtimes"],
        device="sim",
        env={"HIPSIM_VERSION": "cuda", "HIPSIM_NO_RCCL": 1, "SIM": BUILD / "sim"},
    )

    ucx = PROGRAMS / "ucx_abi"  # built where UCX's headers are found
    yield Job("internal/ucx-abi", [ucx], requires=[ucx])
    yield Job(
        "internal/every-ucx-constant-is-checked",
        [ucx, "constants"],
        requires=[ucx],
        check=covers("mpi/ucx_abi.h", "ucx_abi.c"),
    )

    yield Job(
        "internal/kernels-with-real-hiprtc",
        [PROGRAMS / "kernels", *kernel_names()],
        env={"GANGWAY_HIP_LIBRARY": Path(locate("hip6") or "", "lib/libamdhip64.so.6")},
        requires=["hip6"],
        timeout=300,
    )
    for name, parent in (("cold", ""), ("unwritable", "/dev/null")):
        script = f'GANGWAY_CACHE_DIR={parent}$TMPDIR/kernels exec "$@"'
        yield Job(
            f"internal/one-rank-compiles/{name}-cache",
            ["bash", "-c", script, "-", BUILD / "test/unit_grid", "tables/"],
            mpi="mpich",
            ranks=4,
            device="sim",
            env={"GANGWAY_LOG": "init"},
            check=compiles_once,
        )
    yield Job(
        "internal/manual-example",
        [PROGRAMS / "manual_example"],
        mpi="openmpi",
        ranks=2,
        device="sim",
        env={"GANGWAY_LOG": "route"},
        check=reduces_device_memory_on_both_ranks,
    )
