"""The command line and the environment that run a program against the build."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from .machine import BUILD, DEPS, ROOT, locate, missing, shown

# A job on one machine has no use for hwloc's search for displays and PCI devices.
HWLOC = {"HWLOC_COMPONENTS": "-gl,-opencl,-rsmi,-pci,-linuxio"}
OPEN_MPI = {
    **HWLOC,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    # Naming the components keeps Open MPI from probing networks that aren't there.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_osc": "^ucx",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    # PMIx's other stores keep files and locks in shared memory, which a killed job leaves.
    "PMIX_MCA_gds": "hash",
}
UCX = {"UCX_TLS": "self,sm"}
OPEN_MPI_5 = {**OPEN_MPI, "OMPI_MCA_btl": "self,sm", "PRTE_MCA_if_include": "lo"}

# Defaults, so that a test can change any of them through its own environment.
MPI_SETTINGS = {
    "none": {},
    "openmpi": OPEN_MPI,
    "ucx": {
        **OPEN_MPI,
        **UCX,
        "OMPI_MCA_pml": "ucx",
        "OMPI_MCA_pml_ucx_tls": "any",
        "OMPI_MCA_pml_ucx_devices": "any",
    },
    "mpich": {**HWLOC, **UCX, "HYDRA_LAUNCHER": "fork", "HYDRA_IFACE": "lo"},
    "rocm": OPEN_MPI_5,
    "rocm-nocuda": {**OPEN_MPI_5, "OMPI_MCA_coll": "^cuda"},
}

# Below these sizes Open MPI reads device memory with the CPU, which the simulated device forbids.
ROCM_ON_SIM = {
    "OMPI_MCA_mpi_accelerator_rocm_memcpyD2H_limit": "0",
    "OMPI_MCA_mpi_accelerator_rocm_memcpyH2D_limit": "0",
}

# The same Open MPI has a CUDA component, which its packager has switched off.
CUDA_ON_SIM = {"OMPI_MCA_opal_cuda_support": "1", "OMPI_MCA_accelerator": "cuda"}


class LaunchError(Exception):
    """A reason why a job can't start."""


def launcher(mpi: str, ranks: int) -> list[str]:
    """The words that go before a command to run it on `ranks` ranks."""
    if mpi == "none":
        return []
    reason = missing(mpi)
    if reason:
        raise LaunchError(reason)
    options = [] if mpi == "mpich" else ["--oversubscribe", "--bind-to", "none"]
    return [str(locate(mpi)), *options, "-n", str(ranks)]


def environment(mpi: str, sim: bool, scratch: str) -> dict[str, str]:
    """The caller's environment, plus the build, the bindings and the settings of one MPI."""
    cuda = sim and os.environ.get("HIPSIM_VERSION") == "cuda"
    env = {
        **MPI_SETTINGS[mpi],
        **((CUDA_ON_SIM if cuda else ROCM_ON_SIM) if sim and mpi.startswith("rocm") else {}),
        # Or a ROCm that is installed would be tried first.
        **({"GANGWAY_RUNTIME": "cuda"} if cuda else {}),
        "GANGWAY_CACHE_DIR": str(BUILD / "cache"),
        **os.environ,
        "GANGWAY_BUILD": str(BUILD),
        "GANGWAY_DEPS": str(DEPS),
        "GANGWAY_TEST_MPI": mpi,
        "GANGWAY_TEST_SIM": "1" if sim else "0",
        # Jobs that share a session directory race to create and remove it.
        "TMPDIR": scratch,
        # A rank that is killed would leave its segment in /dev/shm.
        "OMPI_MCA_btl_vader_backing_directory": scratch,
        "OMPI_MCA_btl_sm_backing_directory": scratch,
    }

    def prepend(name: str, path: str | Path) -> None:
        env[name] = f"{path}:{env[name]}" if env.get(name) else str(path)

    # To Julia, an empty entry stands for the defaults, which since 1.11 leave out the user's depot.
    env.setdefault("JULIA_LOAD_PATH", ":")
    env.setdefault("JULIA_DEPOT_PATH", os.path.expanduser("~/.julia:"))
    prepend("JULIA_LOAD_PATH", ROOT / "bindings" / "julia")
    prepend("JULIA_DEPOT_PATH", BUILD / "julia-depot")
    prepend("PYTHONPATH", ROOT / "bindings" / "python" / "src")
    julia = locate("julia")
    if julia and os.path.dirname(julia):
        prepend("PATH", os.path.dirname(julia))

    prepend("LD_LIBRARY_PATH", BUILD / "lib")
    own_mpi = (DEPS / "openmpi-rocm").resolve()
    if mpi != "none" and own_mpi in Path(locate(mpi) or "").resolve().parents:
        prepend("LD_LIBRARY_PATH", own_mpi / "mpi-only")
    if mpi == "mpich":
        prepend("LD_PRELOAD", yield_library())
    if sim:
        if os.environ.get("HIPSIM_NO_RCCL") != "1":
            prepend("LD_LIBRARY_PATH", simulated_device(mpi) / "ccl")
        prepend("LD_LIBRARY_PATH", simulated_device(mpi))
        prepend(
            "JULIA_LOAD_PATH", ROOT / "test" / "hipsim" / "julia" / ("CUDA" if cuda else "AMDGPU")
        )
    return env


def simulated_device(mpi: str) -> Path:
    version = os.environ.get("HIPSIM_VERSION") or "5"
    if version not in ("5", "6", "7", "cuda"):
        raise LaunchError(f"HIPSIM_VERSION is {version}; it must be 5, 6, 7 or cuda")
    if mpi.startswith("rocm") and version not in ("5", "cuda"):
        raise LaunchError(f"--mpi {mpi} is linked with HIP 5, but HIPSIM_VERSION is {version}")
    folder = BUILD / "sim" / ("cuda" if version == "cuda" else f"hip{version}")
    if not folder.is_dir():
        raise LaunchError(f"the simulated device is not built in {shown(folder)}; run `make`")
    return folder


def yield_library() -> Path:
    source = Path(__file__).with_name("mpich_yield.c")
    library = BUILD / "test" / "libmpich_yield.so"
    if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
        library.parent.mkdir(parents=True, exist_ok=True)
        # Other jobs may be starting, and must not load half a file.
        partial = library.with_suffix(f".{os.getpid()}")
        flags = ["-O2", "-D_GNU_SOURCE", "-shared", "-fPIC", "-pthread"]
        # Not cc, which on a Cray would link MPI into every process.
        if subprocess.call(["gcc", *flags, "-o", str(partial), str(source), "-ldl"]) != 0:
            raise LaunchError(f"can't compile {shown(source)}")
        partial.replace(library)
    return library
