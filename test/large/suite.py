"""Jobs of many ranks: results on 9 to 32, messages against the model, and what `auto` picks."""

from bench import model
from harness import BUILD, Job

PROGRAMS = BUILD / "test"


def messages_match_the_model(sizes):
    def check(status, output):
        assert status == 0
        lines = [line for line in output.splitlines() if line.startswith("count ")]
        assert len(lines) == sum(13 + (size > 8) for size in sizes)
        for line in lines:
            given, seen = line.split(":")
            _, kind, *numbers = given.split()
            ranks, block, element, in_rank_order, chunk, packs = map(int, numbers)
            messages, moved, shortest, collectives, scratch = map(int, seen.split())
            call = model.Call(kind, ranks, block, element, bool(in_rank_order), chunk)
            if kind in model.MOVES:
                _, work = model.move(call)
            else:
                _, work = model.exchange(call, "packed" if packs else "direct", any_on_gpu=False)
            about = f"{line}, where the model has {work}"
            # Where groups are spread round a ring, the model has the most that a step can take.
            if packs and kind in ("allgather", "reduce_scatter_block"):
                assert work.messages / 3 <= messages <= work.messages, about
                assert work.moved / 2 <= moved <= max(work.moved, block * (ranks - 1)), about
            else:
                assert (messages, moved) == (work.messages, work.moved), about
            assert collectives == 0, about
            assert not packs or (shortest >= model.LEAST_PIECE and scratch <= 12 * chunk), about

    return check


def modelled(place, strided, call):
    """The seconds that the exchange and MPI's own reduction take. rule.c has the places."""
    usual = "packed" if strided else "direct"
    routes = {
        "host": ((usual, "host"), (usual, "host")),
        "unaware": (("staged", "staged"), ("staged", "staged")),
        "told-to-stage": (("staged", "staged"), ("staged", "staged")),
        "moves": ((usual, "gpu"), ("staged", "staged")),
        "reduces-on-host": ((usual, "gpu"), (usual, "staged")),
        "reduces-on-gpu": ((usual, "gpu"), (usual, "gpu")),
    }
    (route, memory), (mpi_route, mpi_memory) = routes[place]
    if call.element == 2 and place != "host":
        mpi_route = mpi_memory = "staged"
    return (
        model.seconds(call, *model.exchange(call, route, any_on_gpu=place != "host"), memory),
        model.seconds(call, *model.mpi(call, mpi_route), mpi_memory),
    )


def auto_never_picks_the_slower(status, output):
    """Nor does it pass over a large gain, where it keeps data on a GPU or spares widening."""
    assert status == 0
    picked, passed_over = set(), set()
    for line in output.splitlines():
        place, strided, kind, *numbers = line.split()
        ranks, block, element, picks = map(int, numbers)
        call = model.Call(kind, ranks, block, element)
        exchange, mpi = modelled(place, strided == "1", call)
        has_an_edge = element == 2 or place.startswith(("moves", "reduces"))
        is_large = block * call.blocks >= 256 << 10
        if picks:
            assert exchange <= mpi, f"{line}: {exchange} s, where MPI takes {mpi}"
        elif has_an_edge and is_large:
            assert 1.5 * exchange > mpi, f"{line}: {mpi} s, where the exchange takes {exchange}"
        (picked if picks else passed_over).add(ranks)
    assert picked == passed_over and {2, 3, 9, 257, 65536} <= picked


def counts(name, sizes, slow):
    command = [PROGRAMS / "large_counts", *map(str, sizes)]
    check = messages_match_the_model(sizes)
    return Job(f"large/counts/{name}", command, "mpich", max(sizes), check=check, slow=slow)


def jobs():
    yield Job(
        "large/rule", [PROGRAMS / "large_rule"], device="sim", check=auto_never_picks_the_slower
    )
    yield counts("few", [8, 9, 12, 13], slow=False)
    yield counts("many", [16, 17, 23, 31, 32], slow=True)
    for mpi, ranks, device, slow in [
        ("rocm-ucx", 9, "sim", False),
        ("openmpi", 14, None, False),
        ("mpich", 16, "sim", True),
        ("openmpi", 27, None, True),
    ]:
        env = {"HIPSIM_MEMORY_MB": 128}
        name = f"large/results/{mpi}-{ranks}-ranks"
        yield Job(name, [PROGRAMS / "unit_large"], mpi, ranks, env, device=device, slow=slow)
