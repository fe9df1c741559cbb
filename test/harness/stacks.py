"""The MPI stacks that a job can run on: one row each."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Mapping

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
OPEN_MPI_5 = {**OPEN_MPI, "OMPI_MCA_btl": "self,sm", "PRTE_MCA_if_include": "lo"}
# AMD clusters build Open MPI without CUDA, and so without this component.
WITHOUT_CUDA = {"OMPI_MCA_coll": "^cuda"}
PML_UCX = {"OMPI_MCA_pml": "ucx", "OMPI_MCA_pml_ucx_tls": "any", "OMPI_MCA_pml_ucx_devices": "any"}
MPICH = {**HWLOC, "HYDRA_LAUNCHER": "fork", "HYDRA_IFACE": "lo"}
UCX = {"UCX_TLS": "self,sm"}
ROCM_UCX = {"UCX_TLS": "self,sm,rocm_copy,rocm_ipc"}

# Below these sizes they touch device memory with the CPU, which the simulated device forbids.
OPEN_MPI_ON_HIP = {
    "OMPI_MCA_mpi_accelerator_rocm_memcpyD2H_limit": "0",
    "OMPI_MCA_mpi_accelerator_rocm_memcpyH2D_limit": "0",
}
UCX_ON_HIP = {"UCX_ROCM_COPY_D2H_THRESH": "0", "UCX_ROCM_COPY_H2D_THRESH": "0"}
# Open MPI's ROCm component is linked with HIP 5. Without it, only UCX knows of the GPU.
ONLY_UCX_ON_HIP = {**UCX_ON_HIP, "OMPI_MCA_accelerator": "null"}
# This MPICH is built without its kernels.
MPICH_ON_HIP = {**UCX_ON_HIP, "MPIR_CVAR_ENABLE_YAKSA_REDUCTION": "0"}
# The same Open MPI has a CUDA component, which its packager has switched off.
OPEN_MPI_ON_CUDA = {"OMPI_MCA_opal_cuda_support": "1", "OMPI_MCA_accelerator": "cuda"}

Settings = Mapping[str, str]


@dataclass(frozen=True)
class Stack:
    description: str
    launcher: str
    """Its mpiexec's name in ci/locate."""
    hydra: bool
    """Whether that is MPICH's."""
    settings: Settings
    """Defaults, so that a test can change any of them through its own environment."""
    on_sim: Mapping[str, Settings] = field(
        default_factory=lambda: {version: {} for version in ("5", "6", "7", "cuda")}
    )
    """The versions of the simulated device that it runs on, and its further settings on each."""
    rocm_ucx: bool = False
    """Whether it runs over the UCX that has ROCm, which needs the simulated device's HSA face."""


STACKS = {
    "openmpi": Stack("Open MPI", "MPIEXEC_OPENMPI", False, OPEN_MPI),
    "ucx": Stack("Open MPI", "MPIEXEC_OPENMPI", False, {**OPEN_MPI, **PML_UCX, **UCX}),
    "mpich": Stack("MPICH", "MPIEXEC_MPICH", True, {**MPICH, **UCX}),
    "abi": Stack(
        "the MPI with the standard ABI", "MPIEXEC_ABI", True, {**MPICH, **UCX, "GANGWAY_MPI": "abi"}
    ),
    "rocm": Stack(
        "the ROCm-aware Open MPI",
        "MPIEXEC_ROCM",
        False,
        OPEN_MPI_5,
        {"5": OPEN_MPI_ON_HIP, "cuda": OPEN_MPI_ON_CUDA},
    ),
    "rocm-nocuda": Stack(
        "the ROCm-aware Open MPI",
        "MPIEXEC_ROCM",
        False,
        {**OPEN_MPI_5, **WITHOUT_CUDA},
        {"5": OPEN_MPI_ON_HIP, "cuda": OPEN_MPI_ON_CUDA},
    ),
    "rocm-ucx": Stack(
        "Open MPI over a UCX with ROCm",
        "MPIEXEC_ROCM_UCX",
        False,
        {**OPEN_MPI_5, **WITHOUT_CUDA, **PML_UCX, **ROCM_UCX},
        {"5": {**OPEN_MPI_ON_HIP, **UCX_ON_HIP}, "6": ONLY_UCX_ON_HIP, "7": ONLY_UCX_ON_HIP},
        rocm_ucx=True,
    ),
    "mpich-hip": Stack(
        "the HIP-aware MPICH",
        "MPIEXEC_MPICH_HIP",
        True,
        {**MPICH, **ROCM_UCX},
        {"5": MPICH_ON_HIP},
        rocm_ucx=True,
    ),
}
