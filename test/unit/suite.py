"""Behaviours of the C library, through its public ABI.

pair/      tests that share one job of two ranks
modes/     the same for the modes and threads, with and without a progress thread
grid/      plans and halos, on four ranks
reduce/    reductions and user operators, on three or four ranks
heap/      the symmetric heap and its protocol, on one to eight ranks
nodes/     the same on two hosts
agreement/ one rank's mistake in a collective, on one node and on several
rccl/      the rccl protocol, with a simulated GPU for each rank
with_mpi/  tests that call MPI themselves, built once for each MPI family
fresh/     tests that need a process of their own, as do those of with_mpi/joining.c and handlers.c
"""

import ctypes.util
import os
import re
import sys
from pathlib import Path

from harness import BUILD, Job, has_gpu, locate

HERE = Path(__file__).parent
PROGRAMS = BUILD / "test"
NO_GPU = {"HIPSIM_DEVICES": 0, "GANGWAY_TEST_ARRAYTYPE": "host"}


def simulated(version):
    return BUILD / f"sim/hip{version}/libamdhip64.so.{version}"


def ends_with(code):
    def check(status, output):
        assert status == code, f"the exit status is {status}, not {code}"
        assert "not ok" not in output

    return check


def fails_with(words):
    def check(status, output):
        assert status != 0 and words in output and "not ok" not in output

    return check


def leaves_no_segment(status, output):
    inodes = {int(number) for number in re.findall(r"^# inode (\d+)$", output, re.MULTILINE)}
    assert status != 0 and "not ok" not in output and len(inodes) >= 4
    with os.scandir("/dev/shm") as files:
        left = [file.name for file in files if file.inode() in inodes]
    assert not left, f"it left {left}"


def on(*mpis, **options):
    """One run on each MPI, of two ranks unless the options say otherwise."""
    return {mpi: {"mpi": mpi, "ranks": 2, **options} for mpi in mpis}


def real_runtimes():
    skip = "this machine has a GPU" if has_gpu() else None
    hip6 = {"GANGWAY_HIP_LIBRARY": f"{locate('hip6')}/lib/libamdhip64.so.6"}
    absent = None if ctypes.util.find_library("amdhip64") else "libamdhip64 is not installed"
    common = {"mpi": "openmpi", "ranks": 2, "env": {"GANGWAY_TEST_ARRAYTYPE": "host"}}
    return {
        "installed": {**common, "skip": skip or absent},
        "hip6": {**common, "skip": skip, "requires": ["hip6"], "env": {**common["env"], **hip6}},
    }


def cray(*folders, **options):
    path = [str(PROGRAMS / folder) for folder in folders] + [os.environ.get("LD_LIBRARY_PATH")]
    env = {
        "GANGWAY_MPI_LIBRARY": PROGRAMS / "cray/libmpi_cray.so.12",
        "LD_LIBRARY_PATH": ":".join(filter(None, path)),
        "MPICH_GPU_SUPPORT_ENABLED": 1,
    }
    return on("mpich", env=env, **options)


def on_faces(*faces, linked=False, **env):
    """One run on MPICH for each simulated runtime. With `linked`, MPICH links that runtime."""
    runs = {}
    for face in faces:
        own = {"HIPSIM_VERSION": "cuda" if face == "cuda" else 6, "HIPSIM_DEVICES": 2, **env}
        if linked:
            own["GANGWAY_MPI_LIBRARY"] = PROGRAMS / f"linked/libmpi_{face}.so"
        runs[face] = {"mpi": "mpich", "ranks": 2, "device": "sim", "env": own}
    return runs


def without_rccl():
    skip = "this machine has RCCL" if ctypes.util.find_library("rccl") else None
    common = {"mpi": "mpich", "ranks": 2, "device": "sim", "skip": skip}
    # The launcher has put the stand-in's folder on the library path.
    hide = '[ "$PMI_RANK" = 0 ] || LD_LIBRARY_PATH=${LD_LIBRARY_PATH//\\/ccl:/:}; exec "$@"'
    return {
        "all": {**common, "env": {"HIPSIM_DEVICES": 2, "HIPSIM_NO_RCCL": 1}},
        "one": {**common, "env": {"HIPSIM_DEVICES": 2}, "through": ["bash", "-c", hide, "-"]},
    }


def special_runs():
    """The runs of each test that needs something other than two ranks of each MPI family."""
    alone = {"alone": {}}
    hip = {"HIPSIM_VERSION": 5, "HOST_RUNTIME": simulated(7), "OTHER_RUNTIME": simulated(6)}
    huge = {"device": "any", "timeout": 300}
    # Left to itself, Gangway stages large messages on this MPI.
    unstaged = {"device": "sim", "env": {"GANGWAY_ROUTE": "direct"}}
    two_devices = {"device": "sim", "env": {"HIPSIM_DEVICES": 2}}
    return {
        "program_without_a_launcher_is_one_rank": {
            "alone": {"device": "any", "requires": ["openmpi"]}
        },
        "wrong_launcher_is_an_error_and_never_two_jobs": {
            **on("openmpi", env={"GANGWAY_MPI": "mpich"}, requires=["mpich"]),
            **on("mpich", env={"GANGWAY_MPI": "openmpi"}, requires=["openmpi"]),
        },
        "library_that_loads_mpi_late_is_noticed": {
            mpi: on(mpi, device="sim", env={"LATE_LIBRARY": PROGRAMS / f"liblate_{mpi}.so"})[mpi]
            for mpi in ("openmpi", "mpich")
        },
        "serialized_level_of_julia_and_python_gets_the_thread_too": on("mpich", device="sim"),
        "enqueued_call_does_not_block_by_default_where_threads_are_free": on(
            "openmpi", "mpich", "rocm-ucx", device="sim"
        ),
        "collective_that_only_one_rank_makes_through_gangway_says_what_it_waits_for": on(
            "openmpi", "mpich", check=fails_with("waiting for the other ranks")
        ),
        "abort_ends_every_rank_with_its_code": on(
            "openmpi", "mpich", device="any", check=ends_with(42)
        ),
        "abort_before_init_ends_the_process": {"alone": {"check": ends_with(42)}},
        "rank_that_exits_with_an_error_ends_the_job": on(
            "openmpi", "mpich", device="any", check=fails_with("rank 1 has failed")
        ),
        "error_of_another_thread_is_still_fatal": on(
            "openmpi", "mpich", device="any", check=fails_with("(MPI_ERRORS_ARE_FATAL)")
        ),
        "ucx_variables_are_made_safe_unless_the_user_set_them": alone,
        "ucx_leaves_sigsegv_to_the_host": on("ucx", "mpich", device="any"),
        "host_program_never_loads_hip": on("openmpi", device="sim"),
        "start_up_touches_no_device": on("openmpi", device="sim", env=hip),
        "local_ranks_are_dealt_the_devices_in_turn": on("mpich", "rocm", ranks=4, **two_devices),
        "views_need_not_be_on_the_current_device": on("mpich", "rocm", **two_devices),
        "runtime_that_the_host_loaded_is_the_one_used": on("mpich", device="sim", env=hip),
        "two_runtimes_in_the_process_are_both_named": {"alone": {"device": "sim", "env": hip}},
        "real_runtime_without_a_gpu_says_no_device": real_runtimes(),
        "counts_above_2_to_the_31_arrive_whole": {
            **on("openmpi", env={"GANGWAY_ROUTE": "mpi"}, slow=True, **huge),
            "heap": {"mpi": "openmpi", "ranks": 2, "slow": True, **huge},
        },
        "blocks_may_lie_beyond_2_to_the_31": on("openmpi", "ucx", "mpich", "rocm", ranks=3),
        "blocks_may_hold_more_than_2_to_the_31": on("openmpi", "mpich", slow=True, **huge),
        "staging_of_large_collectives_stays_within_64_mib": on("openmpi", device="any", slow=True),
        "large_reductions_stay_on_the_device_where_mpi_can_only_move_it": on(
            "rocm-nocuda", **unstaged
        ),
        # It waits ten seconds for a message.
        "every_handle_can_be_released_after_the_hosts_finalize": on(
            "openmpi", "mpich", device="any", slow=True
        ),
        "idle_scratch_is_freed_before_an_allocation_fails": on("rocm-nocuda", **unstaged),
        "finalize_completes_a_released_receive_whose_sender_is_late": on("mpich", device="any"),
        "plan_packs_into_a_gpu_over_xgmi": on("mpich", **two_devices),
        "plan_takes_no_slots_for_a_gpu_over_pcie": on("mpich", **two_devices),
        "plan_takes_no_slots_for_a_hidden_gpu": on("mpich", **two_devices),
        "machines_with_one_host_name_share_no_memory": on("mpich"),
        "ranks_that_see_only_their_own_gpu_are_told_so": on("mpich", **two_devices),
        "too_little_shared_memory_fails_a_heap_and_leaves_collectives_to_mpi": on("openmpi"),
        "killed_job_leaves_no_file_behind": on("openmpi", check=leaves_no_segment),
        "missing_library_is_the_same_error_on_every_rank": without_rccl(),
        "so_is_having_no_gpu": on("mpich", device="sim", env=NO_GPU),
        "shutdown_finishes_released_calls_and_leaves_each_communicator": on(
            "openmpi", **two_devices
        ),
        "mpi_that_watches_frees_sees_gangways_while_it_runs": on_faces("hip", "cuda", linked=True),
        "free_goes_round_an_mpi_whose_gpu_support_is_off": on_faces("hip", linked=True),
        "free_goes_round_an_mpi_in_which_it_would_hang": on_faces("hip", linked=True),
        "free_goes_round_an_mpi_that_links_another_hip": on_faces(
            "hip", linked=True, GANGWAY_HIP_LIBRARY=simulated(7)
        ),
        "hip_starts_before_an_mpi_that_links_it_and_no_device_is_chosen": on_faces(
            "hip", linked=True
        ),
        "whole_device_is_waited_for_where_kernels_can_write_host_memory": on_faces("hip", "cuda"),
        "host_memory_costs_no_call_to_a_gpu_that_cannot_write_it": on_faces("hip", "cuda"),
        "gpu_library_is_loaded_before_mpi_init": cray("cray-gtl", device="any"),
        "missing_gpu_library_is_named_before_mpi_init": cray(),
        "device_memory_is_staged_unless_gpu_support_is_enabled": cray(device="sim"),
    }


def one_job_for_each_test():
    special = special_runs()
    with_mpi = [HERE / "with_mpi/joining.c", HERE / "with_mpi/handlers.c"]
    for source in [*sorted(HERE.glob("fresh/*.c")), *with_mpi]:
        for test in re.findall(r"^UNIT\((\w+)\)", source.read_text(), re.MULTILINE):
            name = f"{source.stem}/{test}"
            for label, options in special.pop(test, on("openmpi", "mpich", device="any")).items():
                program = "unit_fresh" if source.parent.name == "fresh" else f"unit_with_{label}"
                command = [*options.pop("through", []), PROGRAMS / program, name]
                yield Job(f"unit/{name}/{label}", command, **options)
    assert not special, f"there are no such tests: {list(special)}"


def modes_and_grids():
    common = ["every_mode/", "nonblocking/", "persistent/", "matched/", "enqueued/", "capture/"]
    common += ["synchronous/", "too_long/", "crowds/"]
    # What each level of threads is asked for by, and the tests that only it can run.
    levels = {
        "funneled": ({"GANGWAY_TEST_THREADS": "funneled"}, ["threadless/"]),
        "exclusive": ({"GANGWAY_PROGRESS": "exclusive"}, ["held/", "progress/", "exclusive/"]),
        "default": ({}, ["held/"]),
        "multiple": ({"GANGWAY_TEST_THREADS": "multiple"}, ["held/", "progress/", "threads/"]),
    }
    for mpi, hip, level, has_grid in [
        ("openmpi", 7, "multiple", False),
        ("ucx", 6, "exclusive", True),
        ("mpich", 6, "multiple", True),
        ("mpich", 7, "funneled", False),
        ("mpich", 5, "default", False),
        ("rocm", 5, "multiple", False),
        ("rocm", 5, "exclusive", True),
        ("rocm", 5, "funneled", True),
    ]:
        env, own = levels[level]
        options = {"mpi": mpi, "device": "any", "env": {"HIPSIM_VERSION": hip, **env}}
        command = [PROGRAMS / "unit_modes", *common, *own]
        yield Job(f"unit/modes/{mpi}-{level}", command, ranks=2, **options)
        if has_grid:
            yield Job(f"unit/grid/{mpi}-{level}", [PROGRAMS / "unit_grid"], ranks=4, **options)
    yield Job(
        "unit/grid/eight-ranks",
        [PROGRAMS / "unit_grid", "three_split_axes"],
        mpi="openmpi",
        ranks=8,
        device="any",
        env=levels["multiple"][0],
    )


def reductions():
    multiple = {"GANGWAY_TEST_THREADS": "multiple"}
    for mpi, ranks, env in [
        ("openmpi", 3, multiple),
        ("ucx", 4, {}),
        ("mpich", 4, multiple),
        ("rocm", 3, {}),
        ("rocm-nocuda", 4, {"GANGWAY_PROGRESS": "exclusive"}),
        ("rocm-ucx", 3, {}),
    ]:
        command = [PROGRAMS / "unit_reduce"]
        yield Job(f"unit/reduce/{mpi}", command, mpi=mpi, ranks=ranks, device="any", env=env)


def heaps():
    threadless, multiple = {"GANGWAY_PROGRESS": "off"}, {"GANGWAY_TEST_THREADS": "multiple"}
    exclusive = {"GANGWAY_PROGRESS": "exclusive"}
    # The tests whose arithmetic depends on the number of ranks.
    some = ["aligned", "address", "adds_from", "latest_rank", "many_rounds", "rounding/"]
    for ranks, mpi, hip, devices, env, tests, slow in [
        (1, "mpich", 6, 1, threadless, [*some, "every_layout", "any_count"], False),
        (2, "rocm", 5, 2, multiple, [], False),
        (3, "openmpi", 7, 2, threadless, [], False),
        (4, "mpich", 6, 4, exclusive, [], True),
        (5, "ucx", 5, 1, threadless, some, True),
        (6, "rocm", 5, 3, threadless, some, True),
        (7, "openmpi", 6, 7, threadless, some, True),
        (8, "openmpi", 7, 4, multiple, [*some, "in_place/host", "any_count", "starve"], False),
    ]:
        yield Job(
            f"unit/heap/{mpi}-{ranks}-ranks",
            [PROGRAMS / "unit_heap", *tests],
            mpi=mpi,
            ranks=ranks,
            device="any",
            env={"HIPSIM_VERSION": hip, "HIPSIM_DEVICES": devices, **env},
            timeout=300,
            slow=slow,
        )
    yield Job(
        "unit/heap/without-gpu",
        [PROGRAMS / "unit_heap", "aligned", "needs_a_gpu", "route_", "latest_rank", "peer_may"],
        mpi="mpich",
        ranks=2,
        device="sim",
        env=NO_GPU,
    )
    for mpi in ("openmpi", "mpich"):
        yield Job(
            f"unit/nodes/{mpi}",
            [sys.executable, HERE / "nodes/two_hosts.py", mpi, PROGRAMS / "unit_nodes"],
            cores=5,
            device="any",
            requires=[mpi, "ip", "unshare", "nsenter"],
            timeout=150,
            slow=mpi == "mpich",
        )
    for ranks, mpi, hip, env in [
        (2, "mpich", 7, exclusive),
        (3, "openmpi", 6, threadless),
        (4, "rocm", 5, multiple),
    ]:
        yield Job(
            f"unit/rccl/{mpi}-{ranks}-ranks",
            [PROGRAMS / "unit_rccl"],
            mpi=mpi,
            ranks=ranks,
            device="sim",
            env={"HIPSIM_VERSION": hip, "HIPSIM_DEVICES": ranks, **env},
        )
    yield Job(
        "unit/rccl/with_mpi",
        [PROGRAMS / "unit_with_mpich", "rccl/"],
        mpi="mpich",
        ranks=2,
        device="sim",
        env={"HIPSIM_DEVICES": 2},
    )


def agreement():
    program = PROGRAMS / "unit_agreement"
    small = {"HIPSIM_MEMORY_MB": 128}
    for name, mpi, ranks, env in [
        ("pair", "rocm-ucx", 2, {"GANGWAY_TEST_THREADS": "multiple"}),
        ("node", "openmpi", 3, {}),
        # MPICH can pretend that its ranks are on several nodes.
        ("three-nodes", "mpich", 4, {"MPIR_CVAR_NUM_CLIQUES": 3}),
    ]:
        yield Job(f"unit/agreement/{name}", [program], mpi, ranks, {**small, **env}, device="any")
    yield Job(
        "unit/agreement/two-hosts",
        [sys.executable, HERE / "nodes/two_hosts.py", "openmpi", program],
        env=small,
        cores=5,
        device="any",
        requires=["openmpi", "ip", "unshare", "nsenter"],
        timeout=150,
    )


def jobs():
    for mpi, hip in [("openmpi", 6), ("ucx", 5), ("mpich", 7), ("rocm", 5)]:
        options = {"mpi": mpi, "device": "any", "env": {"HIPSIM_VERSION": hip}}
        yield Job(f"unit/pair/{mpi}", [PROGRAMS / "unit_pair"], ranks=2, **options)
        program = PROGRAMS / ("unit_with_mpich" if mpi == "mpich" else "unit_with_openmpi")
        yield Job(
            f"unit/with_mpi/{mpi}",
            [program, "communicators/", "sharing/", "heap/", "neighbours/", "beside/", "plans/"],
            ranks=4,
            **options,
        )
    yield from modes_and_grids()
    yield from reductions()
    yield from heaps()
    yield from agreement()
    yield from one_job_for_each_test()
