"""The MPIs that take GPU memory, and each way in which a part under one can fail to."""

from harness import BUILD, Job
from matrix.suite import matrix

CLASSES = ("p2p", "move", "reduce")


def behaviours(mpi, hip=5, name="", slow=False, **env):
    return Job(
        f"stacks/{mpi}/hip{hip}{name}",
        [BUILD / "test/stacks"],
        mpi,
        ranks=2,
        device="sim",
        env={"HIPSIM_VERSION": hip, **env},
        slow=slow,
    )


def linked(name, mpi, tests, **env):
    """A program that is linked with MPI, starts it, and calls it beside Gangway."""
    mpich = mpi == "mpich-hip"
    program = BUILD / f"test/unit_with_{'mpich' if mpich else 'openmpi'}"
    command = [program, *(f"mixed/{test}" for test in tests)]
    return Job(f"stacks/{mpi}/{name}", command, mpi, ranks=2, device="sim", env=env, slow=mpich)


def judged(name, mpi, aware, reasons, slow=False, **env):
    """Some of the matrix must pass with only the classes in `aware` given GPU memory."""
    facts = [f"route.{call}.device:{reason}" for call, reason in reasons.items()]
    operations = ["sendrecv", "alltoall", "allreduce"]
    arguments = [f"--aware={aware}", *facts, *operations]
    return matrix(f"{mpi}/{name}", mpi, arguments, share=0, device="sim", env=env, slow=slow)


def collectives():
    def outranked(component):
        return {"reduce": f"staged: Open MPI's coll/{component} outranks"}

    yield judged(
        "staging-outranked", "rocm", "p2p,move", outranked("han"), OMPI_MCA_coll_cuda_priority=0
    )
    yield judged(
        "ucc",
        "rocm",
        "p2p",
        {**outranked("ucc"), "move": "staged: UCC runs Open MPI's collectives, and was built"},
        OMPI_MCA_coll_ucc_enable=1,
        OMPI_MCA_coll_ucc_priority=100,
        UCX_TLS="self,sm",
    )


def transports():
    unused = dict.fromkeys(CLASSES, "staged: UCX's ROCm transports are not in use")
    unbuilt = dict.fromkeys(CLASSES, "staged: this UCX was built without ROCm")
    yield judged("transports-off", "rocm-ucx", "none", unused, MPI_UCX_TLS="self,sm")
    yield judged(
        "transports-on-for-mpi",
        "rocm-ucx",
        "p2p,move",
        {"p2p": "direct"},
        UCX_TLS="self,sm",
        MPI_UCX_TLS="self,sm,rocm_copy,rocm_ipc",
    )
    # This Open MPI's own UCX has CUDA, but no ROCm.
    over_ucx = {"OMPI_MCA_pml": "ucx", "UCX_TLS": "self,sm"}
    anywhere = {"OMPI_MCA_pml_ucx_tls": "any", "OMPI_MCA_pml_ucx_devices": "any"}
    yield judged("ucx-without-rocm", "rocm", "none", unbuilt, **over_ucx, **anywhere)
    yield judged("transports-off", "mpich-hip", "none", unused, slow=True, UCX_TLS="self,sm")

    # Slingshot's path, with libfabric's provider for TCP.
    yield judged(
        "libfabric",
        "rocm-nocuda",
        "none",
        {"p2p": "staged: libfabric's provider has no FI_HMEM"},
        OMPI_MCA_pml="cm",
        OMPI_MCA_mtl="ofi",
        OMPI_MCA_opal_common_ofi_provider_include="tcp;ofi_rxm",
        FI_PROVIDER="tcp",
        FI_TCP_IFACE="lo",
    )


def jobs():
    yield behaviours("rocm")
    yield behaviours("rocm-ucx")
    yield behaviours("rocm-ucx", 6)
    yield behaviours("rocm-ucx", 7)
    yield behaviours("rocm-ucx", 7, "-plain-pools", DEBUG_HIP_MEM_POOL_VMHEAP=0)
    yield behaviours("mpich-hip", slow=True)
    yield behaviours("mpich-hip", name="-over-ucx", slow=True, MPIR_CVAR_NOLOCAL=1)
    yield linked("linked", "rocm-ucx", [""])
    yield linked("linked", "mpich-hip", ["scratch"])
    yield linked("linked-over-ucx", "mpich-hip", [""], MPIR_CVAR_NOLOCAL=1)
    uncached = {"MPIR_CVAR_CH4_IPC_GPU_HANDLE_CACHE": "disabled"}
    yield linked("linked-uncached", "mpich-hip", ["scratch", "array"], **uncached)
    yield from collectives()
    yield from transports()
    yield judged(
        "query-that-aborts",
        "mpich",
        "none",
        {"p2p": "staged: MPICH before 4.0"},
        HIPSIM_VERSION="cuda",
        LD_PRELOAD=BUILD / "test/libmpich_3_4.so",
    )
