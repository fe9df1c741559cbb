"""The command line and the environment that run a program against the build."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from .machine import BUILD, DEPS, ROOT, locate, missing, shown
from .stacks import STACKS, Settings


class LaunchError(Exception):
    """A reason why a job can't start."""


def launcher(mpi: str, ranks: int) -> list[str]:
    """The words that go before a command to run it on `ranks` ranks."""
    if mpi == "none":
        return []
    reason = missing(mpi)
    if reason:
        raise LaunchError(reason)
    options = [] if STACKS[mpi].hydra else ["--oversubscribe", "--bind-to", "none"]
    return [str(locate(mpi)), *options, "-n", str(ranks)]


def environment(mpi: str, sim: bool, scratch: str) -> dict[str, str]:
    """The caller's environment, plus the build, the bindings and the settings of one MPI."""
    version = simulated_version() if sim else None
    cuda = version == "cuda"
    env = {
        **mpi_settings(mpi, version),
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
    if mpi != "none":
        for folder in private_libraries(mpi):
            prepend("LD_LIBRARY_PATH", folder)
        if version and STACKS[mpi].rocm_ucx:
            prepend("LD_LIBRARY_PATH", simulated_device(version) / "hsa")
        if STACKS[mpi].hydra:
            prepend("LD_PRELOAD", yield_library())
    if version:
        if os.environ.get("HIPSIM_NO_RCCL") != "1":
            prepend("LD_LIBRARY_PATH", simulated_device(version) / "ccl")
        prepend("LD_LIBRARY_PATH", simulated_device(version))
        prepend(
            "JULIA_LOAD_PATH", ROOT / "test" / "hipsim" / "julia" / ("CUDA" if cuda else "AMDGPU")
        )
    return env


def mpi_settings(mpi: str, version: str | None) -> Settings:
    if mpi == "none":
        return {}
    stack = STACKS[mpi]
    if version and version not in stack.on_sim:
        raise LaunchError(
            f"--mpi {mpi} needs HIPSIM_VERSION={' or '.join(stack.on_sim)}, but it is {version}"
        )
    return {**stack.settings, **(stack.on_sim[version] if version else {})}


def private_libraries(mpi: str) -> list[Path]:
    """An MPI that ci/install made has a folder with its libraries, and with no others."""
    places = {"ucx-only": "rocm-ucx"} if STACKS[mpi].rocm_ucx else {}
    folders = [
        Path(locate(stack) or "").absolute().parent.parent / name
        for name, stack in {**places, "mpi-only": mpi}.items()
    ]
    return [folder for folder in folders if folder.is_dir()]


def simulated_version() -> str:
    version = os.environ.get("HIPSIM_VERSION") or "5"
    if version not in ("5", "6", "7", "cuda"):
        raise LaunchError(f"HIPSIM_VERSION is {version}; it must be 5, 6, 7 or cuda")
    return version


def simulated_device(version: str) -> Path:
    folder = BUILD / "sim" / ("cuda" if version == "cuda" else f"hip{version}")
    if not folder.is_dir():
        raise LaunchError(f"the simulated device is not built in {shown(folder)}; run `make`")
    return folder


def yield_library() -> Path:
    source = Path(__file__).with_name("mpich_yield.c")
    library = BUILD / "test" / "libyield_mpich.so"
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
