"""Where the build is, and what this machine has."""

from __future__ import annotations

import os
import shutil
import subprocess
from functools import lru_cache
from pathlib import Path

from .stacks import STACKS

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GANGWAY_BUILD") or ROOT / "build").resolve()
DEPS = Path(os.environ.get("GANGWAY_DEPS") or ROOT / "build" / "deps").resolve()

MPIS = tuple(STACKS)

# A requirement's name in ci/locate, and in a sentence.
COMPONENTS = {
    **{name: (stack.launcher, stack.description) for name, stack in STACKS.items()},
    "julia": ("JULIA", "Julia 1.10 or later"),
    "julia-newest": ("JULIA_NEWEST", "the second, newer Julia"),
    "flang": ("FLANG", "flang 19 or later"),
    "clang-fuzzer": ("FUZZ_CC", "clang with libFuzzer"),
    "python": ("TEST_PYTHON", "Python with NumPy, PyTorch and mpi4py"),
    "conda-toolchain": ("CONDA_TOOLCHAIN", "the conda environment with compilers and MPI"),
    "hip6": ("HIP6", "the HIP 6 runtime"),
    "arm64-libffi": ("ARM64_LIBFFI", "libffi for aarch64"),
    "hip5-headers": ("HIP5_HEADERS", "the HIP 5 header set"),
    "hip6-headers": ("HIP6_HEADERS", "the HIP 6 header set"),
    "hip7-headers": ("HIP7_HEADERS", "the HIP 7 header set"),
    "rccl-headers": ("RCCL_HEADERS", "RCCL's header"),
    "cuda12": ("CUDA12", "NVRTC 12 with CUDA's headers"),
    "cuda13": ("CUDA13", "NVRTC 13 with CUDA's headers"),
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout.strip()


@lru_cache(maxsize=None)
def locate(name: str) -> str | None:
    """The path of a component ("julia", "hip6-headers") or of a ci/locate name ("MPICC_MPICH")."""
    variable = COMPONENTS[name][0] if name in COMPONENTS else name
    return output_of(ROOT / "ci" / "locate", variable) or None


@lru_cache(maxsize=None)
def missing(requirement: str | Path) -> str | None:
    """Why a component, a command or a file can't be used here, or None if it can."""
    if isinstance(requirement, Path):
        return None if requirement.exists() else f"{shown(requirement)} does not exist"
    if requirement not in COMPONENTS:
        return None if shutil.which(requirement) else f"{requirement} is not on PATH"
    variable, description = COMPONENTS[requirement]
    path = locate(requirement)
    if not path:
        return f"{description} is not installed; run `make deps`, or set {variable}"
    if not (os.path.exists(path) or shutil.which(path)):
        return f"{variable} is {path}, which does not exist"
    if requirement == "ucx" and not openmpi_has_ucx():
        return "this Open MPI was built without UCX"
    return None


def openmpi_has_ucx() -> bool:
    info = locate("OMPI_INFO")
    if not info:
        return False
    # Listing the components loads them all, which is slow, so look for the plug-in first.
    plugins = output_of(info, "--path", "pkglibdir", "--parsable").split(":")[-1]
    return Path(plugins, "mca_pml_ucx.so").exists() or ":pml:ucx:" in output_of(info, "--parsable")


def has_gpu() -> bool:
    return gpu_vendor() is not None


def gpu_vendor() -> str | None:
    """Whose GPU the tests use: "AMD", "NVIDIA", or None for the simulated device."""
    if os.environ.get("GANGWAY_TEST_NO_GPU") == "1":
        return None
    return "AMD" if has_amd_gpu() else "NVIDIA" if has_nvidia_gpu() else None


def has_nvidia_gpu() -> bool:
    return os.access("/dev/nvidiactl", os.R_OK | os.W_OK) and any(Path("/dev").glob("nvidia[0-9]*"))


def has_amd_gpu() -> bool:
    """Whether the kernel offers this user an AMD GPU. CPUs are nodes too, with no SIMD units."""
    if not os.access("/dev/kfd", os.R_OK | os.W_OK):
        return False
    for node in Path("/sys/class/kfd/kfd/topology/nodes").glob("*/properties"):
        try:
            if "simd_count 0" not in node.read_text().splitlines():
                return True
        except PermissionError:  # A GPU that the batch system gave to another job.
            continue
    return False


def cores() -> int:
    return len(os.sched_getaffinity(0))


def shown(path: Path) -> str:
    """A path as short as it can be for a reader in the current directory."""
    relative = os.path.relpath(path)
    return str(path) if relative.startswith("..") else relative


def suites() -> list[Path]:
    tops = ("test", "bindings")
    return [path for top in tops for path in sorted(ROOT.glob(f"{top}/**/suite.py"))]
