"""Some of the C tests, on a library built with the address and undefined-behaviour sanitizers, and
on one built with the thread sanitizer. A report ends the program, and so fails its job."""

from harness import BUILD, Job

MULTIPLE = {"GANGWAY_TEST_THREADS": "multiple"}
EXCLUSIVE = {"GANGWAY_PROGRESS": "exclusive"}
MODES = [
    "every_mode/",
    "nonblocking/",
    "persistent/",
    "matched/",
    "enqueued/",
    "held/",
    "progress/",
]

OPTIONS = {
    "address": {
        "ASAN_OPTIONS": ":".join(
            [
                "detect_stack_use_after_return=1",
                "allocator_may_return_null=1",  # Some tests ask for too much.
                "verify_asan_link_order=0",  # The launcher preloads what makes MPICH yield.
            ]
        ),
        "UBSAN_OPTIONS": "print_stacktrace=1",
    },
    # UCX's hook on madvise would call the sanitizer from a thread that it has seen end.
    "thread": {"TSAN_OPTIONS": "halt_on_error=1", "UCX_MEM_EVENTS": "no"},
}
# Open MPI leaks in components that it has unloaded by then, so no suppression could name them.
LEAKY_MPI = {"LSAN_OPTIONS": "detect_leaks=0"}

RUNS = [
    ("address", "properties", [], "mpich", 3, {"HIPSIM_DEVICES": 3, **MULTIPLE}),
    ("address", "matrix", ["--seed=20", "--share=0"], "rocm", 4, {**EXCLUSIVE, **LEAKY_MPI}),
    ("address", "unit_pair", [], "mpich", 2, {}),
    ("address", "unit_modes", [*MODES, "threads/"], "mpich", 2, MULTIPLE),
    ("address", "unit_grid", [], "mpich", 4, {"HIPSIM_VERSION": "cuda"}),
    ("address", "unit_reduce", [], "openmpi", 3, {**MULTIPLE, **LEAKY_MPI}),
    ("address", "unit_heap", [], "mpich", 2, {"HIPSIM_DEVICES": 2}),
    ("thread", "hipsim5", ["device_addresses"], None, 1, {}),
    ("thread", "internal/closures", [], None, 1, {}),
    ("thread", "internal/handles", [], None, 1, {}),
    ("thread", "internal/sharing", [], None, 1, {}),
    ("thread", "internal/mailboxes", [], None, 1, {}),
    ("thread", "unit_grid", ["far_ahead", "with_its_tag", "both_sorts"], "mpich", 4, MULTIPLE),
    ("thread", "unit_modes", [*MODES, "threads/"], "mpich", 2, MULTIPLE),
    ("thread", "unit_modes", [*MODES, "exclusive/"], "openmpi", 2, EXCLUSIVE),
    ("thread", "properties", ["programs/"], "mpich", 2, {"HIPSIM_DEVICES": 2, **MULTIPLE}),
    ("thread", "properties", ["programs/"], "openmpi", 2, EXCLUSIVE),
]


def jobs():
    for instrument, name, arguments, mpi, ranks, env in RUNS:
        build = BUILD / "instrumented" / instrument
        program = build / "test" / name
        yield Job(
            f"sanitize/{instrument}/{program.name}/{mpi or 'alone'}",
            [program, *arguments],
            mpi=mpi,
            ranks=ranks,
            device="sim",
            env={"GANGWAY_BUILD": build, **OPTIONS[instrument], **env},
            requires=[program],
            timeout=300,
            slow=True,
        )
