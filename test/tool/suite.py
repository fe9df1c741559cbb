"""The gangway command under a launcher. alone.py has the tests that need none."""

import json
import os
import re

from harness import BUILD, Job
from harness.script import script_job

GANGWAY = BUILD / "bin/gangway"
FAKES = BUILD / "test/tool"


def document(output):
    """The one JSON document among whatever the launcher printed."""
    start = '{\n  "format"'
    assert output.count(start) == 1, f"there are {output.count(start)} reports"
    return json.JSONDecoder().raw_decode(output, output.index(start))[0]


def findings(report):
    return {finding["id"]: finding for finding in report["findings"]}


def results(report, **wanted):
    found = [row for row in report["results"] if wanted.items() <= row.items()]
    assert found, f"no result has {wanted}"
    return found


def values(report, key, **wanted):
    return {row[key] for row in results(report, **wanted)}


def job(name, arguments, verify, mpi="rocm", ranks=2, device="sim", slow=False, **variables):
    """The variables are set for the ranks alone, and not for the launcher."""
    settings = [f"{variable}={value}" for variable, value in variables.items()]
    return Job(
        f"tool/{name}",
        ["env", *settings, GANGWAY, *arguments.split()],
        mpi=mpi,
        ranks=ranks,
        device=device,
        check=verify,
        slow=slow,
    )


def finds(identifier, *words, level="error", command=None):
    def verify(status, output):
        finding = findings(document(output))[identifier]
        assert finding["level"] == level and finding["command"] == command
        assert all(word in f"{finding['message']} {finding['remedy']}" for word in words), finding
        assert (status != 0) == (level == "error"), f"the exit status is {status}"

    return verify


def all_of(*checks):
    def verify(status, output):
        for check in checks:
            check(status, output)

    return verify


# ---- info


def describes_ucx_and_the_devices(status, output):
    report = document(output)
    facts = report["system"]["facts"]
    assert status == 0 and facts["mpi.transport"] == "ucx" and facts["mpi.threads"] == "serialized"
    assert facts["ucx.version"][0].isdigit() and "posix/memory" in facts["ucx.devices"]
    places = report["system"]["places"]
    assert [place["device"] for place in places] == [0, 1]
    assert [place["address"] for place in places] == [d["address"] for d in report["devices"]]
    assert report["system"]["settings"]["GANGWAY_CHUNK"] == "1MiB"
    assert "shared-gpu" not in findings(report)
    if "rocm" not in facts["ucx.memory"]:
        remedy = findings(report)["ucx-without-gpu"]["remedy"]
        assert "UCX_TLS=self,sm leaves out rocm" in remedy and "--with-rocm" in remedy


def advises_no_rebuild(start):
    def verify(_, output):
        remedy = findings(document(output))["ucx-without-gpu"]["remedy"]
        assert remedy.startswith(start) and "--with-rocm" not in remedy, remedy

    return verify


def gives_routes_with_reasons(status, output):
    routes = {(row["class"], row["memory"]): row for row in document(output)["routes"]}
    assert status == 0 and len(routes) == 25
    assert routes["move", "device"]["route"] == "direct"
    assert routes["reduce", "device"]["route"] == "staged"
    assert routes["reduce", "device"]["reason"] == "this Open MPI reduces on the CPU"
    assert routes["reduce", "host"]["route"] == "direct"


def judges_sharing_by_address(status, output):
    report = document(output)
    assert status == 0 and [place["device"] for place in report["system"]["places"]] == [0, 0]
    assert "shared-gpu" not in findings(report)


def warns_once_of_unknown_names(status, output):
    warnings = [line for line in output.splitlines() if line.startswith("gangway: warning")]
    assert status == 0 and len(warnings) == 1
    assert "GANGWAY_ROTUE (did you mean GANGWAY_ROUTE?)" in warnings[0]
    assert "GANGWAI_LOG (did you mean GANGWAY_LOG?)" in warnings[0]
    assert "GANGWAY_QUANTUM" in warnings[0] and "GANGWAY_QUANTUM (" not in warnings[0]
    assert warnings[0].count("GANGWA") == 5, "it names a variable that is no mistake"


def uses_the_mpi_in_the_process(status, output):
    assert status == 0 and document(output)["system"]["facts"]["mpi.family"] == "mpich"


def by_local_rank(name, verify, assignment):
    """Each rank sees other devices, as under `srun --gpus-per-task`."""
    script = f'rank=$MPI_LOCALRANKID; {assignment} exec "$0" info --json'
    options = {"mpi": "mpich", "ranks": 2, "device": "sim", "env": {"HIPSIM_DEVICES": 2}}
    return Job(
        f"tool/info/{name}", ["sh", "-c", script, GANGWAY], check=verify, slow=True, **options
    )


def info_jobs():
    def info(name, verify, mpi="mpich", **options):
        return job(f"info/{name}", "info --json", verify, mpi=mpi, **options)

    yield info("ucx", describes_ucx_and_the_devices, "ucx", HIPSIM_DEVICES=2, GANGWAY_CHUNK="1MiB")
    for name, mpi, start, variables in [
        ("for-mpi", "rocm-ucx", "MPI_UCX_TLS=self,sm leaves out", {"MPI_UCX_TLS": "self,sm"}),
        ("misspelt", "rocm-ucx", "UCX has rocm_copy", {"UCX_TLS": "self,sm,rocm_kopy"}),
        ("mpich", "mpich-hip", "UCX_TLS=sm,self ", {"UCX_TLS": "sm,self", "MPI_UCX_TLS": "all"}),
    ]:
        verify = advises_no_rebuild(start)
        yield info(f"transports-off/{name}", verify, mpi, slow=mpi == "mpich-hip", **variables)
    shared = finds("shared-gpu", "Ranks 0 and 1", "0000:10:00.0", level="warning")
    yield info("routes", all_of(gives_routes_with_reasons, shared), "rocm-nocuda")
    yield info("ob1", finds("large-is-staged", "above 32 KiB", "UCX", level="note"), "rocm-nocuda")
    yield by_local_rank("own-gpus", judges_sharing_by_address, "ROCR_VISIBLE_DEVICES=$rank")
    lacking = finds("some-without-gpu", "1 of 2", "rank 1")
    yield by_local_rank("one-lacks-a-gpu", lacking, "HIPSIM_DEVICES=$((1 - rank))")
    names = {"GANGWAY_ROTUE": 1, "GANGWAI_LOG": 1, "GANGWAY_QUANTUM": 1, "GANGWAY_LIBRARY": 1}
    yield info("unknown-names", warns_once_of_unknown_names, **names)
    single = finds("ucx-without-threads", "1.99.0", "--enable-mt", level="warning")
    yield info(
        "ucx-without-threads", single, "openmpi", slow=True, LD_PRELOAD=FAKES / "libucp_single.so"
    )
    link = BUILD / "lib/libgangway_link_mpich.so"
    yield info(
        "mpi-in-the-process", uses_the_mpi_in_the_process, LD_PRELOAD=link, GANGWAY_MPI="openmpi"
    )
    cray = {"GANGWAY_MPI_LIBRARY": BUILD / "test/cray/libmpi_cray.so.12"}
    switch = "export MPICH_GPU_SUPPORT_ENABLED=1"
    yield info(
        "cray-support-off",
        finds("not-gpu-aware", level="warning", command=switch),
        slow=True,
        **cray,
    )


# ---- check


def passes_on(aware_classes):
    def verify(status, output):
        report = document(output)
        assert status == 0 and report["exit_status"] == 0
        assert values(report, "outcome", way="configured") == {"passed"}
        assert values(report, "outcome", way="staged") == {"passed"}
        assert len(values(report, "memory")) == 5 and len(values(report, "operation")) == 36
        for row in results(report, way="configured", memory="device"):
            assert row["route"] == ("direct" if row["class"] in aware_classes else "staged"), row
        for name in ("bcast", "allreduce", "iallreduce"):
            (row,) = results(report, operation=name, way="direct", memory="device")
            assert row["outcome"] == ("passed" if row["class"] in aware_classes else "fault"), row
        assert "too-bold" not in findings(report) and "one-rank" not in findings(report)

    return verify


def stages_reduce_scatter(status, output):
    report = document(output)
    assert status == 0 and values(report, "outcome") == {"passed"}
    assert not {"too-shy", "too-bold"} & findings(report).keys(), findings(report)
    for memory in ("managed", "device", "pool"):
        assert values(report, "route", memory=memory, **{"class": "reduce_scatter"}) == {"staged"}


def names_only_allgather(outcome):
    def verify(_, output):
        report = document(output)
        assert values(report, "operation", outcome=outcome) == {"allgather"}
        assert values(report, "outcome", way="staged") == {"passed"}
        assert values(report, "outcome", way="direct", memory="device", operation="bcast") == {
            "passed"
        }

    return verify


def is_cut_short_harmlessly(status, output):
    report = document(output)
    assert status != 0 and report["exit_status"] == 3
    assert values(report, "outcome", way="configured") == {"passed"}
    assert findings(report)["cut-short"]["level"] == "warning"


def goes_on_past_the_class(_, output):
    report = document(output)
    assert values(report, "outcome", way="direct", **{"class": "move"}) == {"skipped"}
    assert values(report, "outcome", way="direct", operation="allreduce") == {"passed"}


def tries_no_avoided_route(status, output):
    assert status == 0 and values(document(output), "outcome", way="direct") == {"untried"}


def prints(*words, fails=False):
    def verify(status, output):
        text = " ".join(output.split())
        assert (status != 0) == fails, f"the exit status is {status}"
        assert not [word for word in words if word not in text]

    return verify


def table_rows(output):
    """For each label or name in the table, its cells."""
    table = output[output.index("| host") :].split("\n\n")[0]
    rows, cells = {}, None
    for line in table.splitlines()[1:]:
        names, _, rest = line.partition("|")
        cells = rest.replace("|", " ").split() or cells
        for name in re.sub(r"^  and", "", names).split(","):
            assert name.strip() not in rows, f"{name} has two rows"
            rows.update({name.strip(): cells} if name.strip() else {})
    return rows


def reports_on_mpich(folded):
    """This MPICH takes no GPU memory, and overruns it in a blocking reduce_scatter."""

    def verify(status, output):
        lines = [line for line in output.splitlines() if not re.match("trying |$", line)]
        assert status == 0 and lines[0].startswith("PASSED"), lines[0]
        assert output.index("\nwarning:") < output.index("\nnote:") < output.index("| host")
        rows = table_rows(output)
        printed = [tuple(line.split("|")[1:]) for line in lines if "|" in line][2:]
        if folded:
            usual = rows.pop(label := next(name for name in rows if name.startswith("the other")))
            assert len(set(printed)) == len(printed) < 8 and usual not in rows.values()
            assert label == f"the other {36 - len(rows)}"
        else:
            usual = rows["bcast"]
            assert len(printed) == len(rows) == 36
        assert usual[2:] == ["staged", "staged", "staged", "ok", "ok", "(fault)", "(fault)"]
        assert rows["reduce_scatter"][6:] == rows["reduce_scatter_block"][6:] == ["staged"] * 3
        explained = re.findall(
            r"Not direct: (.*?) with (.*?) memory\. Even when forced, that is (\w+): (.*?)\.( |$)",
            " ".join(output.split()),
        )
        reasons = {
            (name, kind, route): reason
            for names, kinds, route, reason, _ in explained
            for name in names.split(", ")
            for kind in kinds.split(" or ")
        }
        assert reasons.keys() == {
            (name, kind, cell)
            for name, cells in rows.items()
            for kind, cell in zip(("managed", "device", "pool"), cells[6:])
            if cell in ("staged", "packed")
        }
        assert "block" in reasons["reduce_scatter", "device", "staged"]
        assert "rank 0 has no result" in reasons["exscan", "managed", "packed"]

    return verify


def check_jobs():
    def check(name, verify, options="", **rest):
        return job(f"check/{name}", f"check --json {options}", verify, **rest)

    def faulty(name, fault, verify, options="", slow=True, **variables):
        preload = FAKES / "libfaulty_mpi.so"
        return check(name, verify, options, slow=slow, LD_PRELOAD=preload, FAULT=fault, **variables)

    def too_bold(*words, allowed):
        return finds("too-bold", *words, command=f"export GANGWAY_AWARE={allowed}")

    def ends_in_allgather(outcome, *words):
        way_on = finds("cut-short", "allgather", *words, command="gangway check --skip move")
        return all_of(way_on, names_only_allgather(outcome))

    yield check("openmpi", passes_on(set()), mpi="openmpi", slow=True)
    yield check("ucx", passes_on(set()), mpi="ucx", slow=True)
    yield check("mpich", passes_on(set()), mpi="mpich", ranks=3)
    yield check("rocm", passes_on({"p2p", "move", "reduce"}), slow=True)
    yield check("rocm-nocuda", passes_on({"p2p", "move"}), mpi="rocm-nocuda", slow=True)
    bold = too_bold("allreduce", "would crash", allowed="p2p,move")
    yield check("too-bold", bold, mpi="rocm-nocuda", slow=True, GANGWAY_AWARE="all")
    shy = finds("too-shy", level="note", command="export GANGWAY_AWARE=p2p,move")
    yield check("too-shy", shy, mpi="rocm-nocuda", ranks=3, slow=True, GANGWAY_AWARE="p2p")
    # Advice that is followed must pass in its turn, and leave nothing more to advise.
    safe = "p2p,move,reduce,ireduce"
    shy = finds("too-shy", level="note", command=f"export GANGWAY_AWARE={safe}")
    mpich_hip = {"mpi": "mpich-hip", "slow": True}
    yield check("mpich-hip/advises", shy, GANGWAY_AWARE="p2p", **mpich_hip)
    for name, aware in [("default", "auto"), ("advice-followed", safe), ("all-allowed", "all")]:
        yield check(f"mpich-hip/{name}", stages_reduce_scatter, GANGWAY_AWARE=aware, **mpich_hip)
    refused = finds(
        "operations-fail", "GANGWAY_ROUTE=direct", command="export GANGWAY_ROUTE=staged,mpi"
    )
    yield check("forced-route", refused, "--safe", mpi="openmpi", slow=True, GANGWAY_ROUTE="direct")
    unusable = finds("operations-fail", "rccl protocol", command="unset GANGWAY_ROUTE")
    yield check("unusable-protocol", unusable, mpi="mpich", HIPSIM_DEVICES=0, GANGWAY_ROUTE="rccl")

    lost = too_bold("allgather with device or pool", "nothing arrived", allowed="p2p,reduce")
    yield faulty(
        "delivers-nothing",
        "lose",
        all_of(lost, names_only_allgather("wrong")),
        "--safe",
        slow=False,
    )
    lost = too_bold("allgather", "524288 bytes), on rank 1", allowed="p2p,reduce")
    yield faulty("one-rank-loses-large", "lose-large", lost, "--safe", FAULT_RANK=1)
    for fault, where in [("overrun", "after"), ("underrun", "before")]:
        spoilt = too_bold("allgather", f"wrote {where} recv", allowed="p2p,reduce")
        yield faulty(fault, fault, all_of(spoilt, names_only_allgather("wrong")), "--safe")
    yield faulty("crash", "abort", ends_in_allgather("crash", "Aborted"), slow=False)
    yield faulty("exit", "exit", ends_in_allgather("crash", "MPI ended the process"))
    yield faulty("hang", "hang", ends_in_allgather("hang", "within 5 s"), "--timeout 5")
    elsewhere = all_of(ends_in_allgather("hang"), prints("crashed on rank 1", fails=True))
    yield faulty("crash-on-another-rank", "abort", elsewhere, "--timeout 5", FAULT_RANK=1)
    skipped = finds("skipped", level="warning", command="export GANGWAY_AWARE=p2p,reduce")
    yield faulty("skip", "abort", all_of(skipped, goes_on_past_the_class), "--skip move")
    yield faulty(
        "crash-on-an-avoided-route", "abort", is_cut_short_harmlessly, GANGWAY_AWARE="none"
    )
    yield faulty("safe", "abort", tries_no_avoided_route, "--safe", GANGWAY_AWARE="none")

    yield job("check/text", "check", reports_on_mpich(folded=True), mpi="mpich")
    verbose = reports_on_mpich(folded=False)
    yield job("check/verbose", "check --verbose", verbose, mpi="mpich", slow=True)
    own = prints("alltoallw, ialltoallw with managed memory", "staged: a message from this rank")
    yield job("check/own-block", "check --safe", own, slow=True)
    alone = prints("nothing between ranks was tested", "no GPU was tested", "PASSED", "all 36")
    yield job("check/one-rank", "check", alone, mpi="mpich", ranks=1, HIPSIM_DEVICES=0)
    strict = prints("Only host memory", "FAILED", fails=True)
    yield job("check/strict", "check --strict", strict, mpi="mpich", HIPSIM_DEVICES=0)
    yield from start_up_jobs(check)


def start_up_jobs(check):
    def needing(requirement, made):
        made.requires = [requirement]
        return made

    for mpi, other in [("mpich", "openmpi"), ("openmpi", "mpich")]:
        wrong = finds("mpi-did-not-start", "started 2 ranks", f"GANGWAY_MPI={mpi}")
        name = f"wrong-launcher/{mpi}"
        yield needing(other, check(name, wrong, mpi=mpi, slow=mpi == "mpich", GANGWAY_MPI=other))
    cray = BUILD / "test/cray/libmpi_cray.so.12"
    missing = finds("mpi-did-not-start", "libmpi_gtl_hsa", "craype-accel")
    options = {"mpi": "mpich", "ranks": 1}
    yield check(
        "cray-library-missing",
        missing,
        GANGWAY_MPI_LIBRARY=cray,
        MPICH_GPU_SUPPORT_ENABLED=1,
        **options,
    )
    both = os.pathsep.join(str(BUILD / f"lib/libgangway_link_{m}.so") for m in ("openmpi", "mpich"))
    two = finds("mpi-did-not-start", "two MPI libraries", "libmpi.so", "libmpich.so")
    yield needing("openmpi", check("two-mpis", two, LD_PRELOAD=both, **options))
    both = os.pathsep.join(str(BUILD / f"sim/hip{v}/libamdhip64.so.{v}") for v in (6, 7))
    two = finds("gpu-runtime", "libamdhip64.so.6", "libamdhip64.so.7")
    yield check("two-runtimes", two, LD_PRELOAD=both, **options)


# ---- bench


def measures(device_methods):
    def verify(status, output):
        report = document(output)
        assert status == 0 and (report["format"], report["format_version"]) == ("gangway-bench", 1)
        assert report["system"]["simulated"] and "nothing about a GPU" in report["warning"]
        assert report["system"]["facts"]["host.cpu"] and len(values(report, "operation")) == 7
        for row in report["results"]:
            for timing in filter(None, (row["gangway"], row["plain"])):
                assert 0 < timing["q1"] <= timing["median"] <= timing["q3"], row
                assert timing["samples"] == 3

        def methods(memory):
            return {
                row["plain"] and row["plain"]["method"] for row in results(report, memory=memory)
            }

        assert methods("host") == {"direct", "datatype", "loop"}
        assert methods("device") == device_methods
        assert values(report, "taken", memory="host", layout="stepped", bytes=512) == {"packed"}
        if "direct" in device_methods:
            for route in ("packed", "staged"):
                assert values(report, "taken", route=route) == {route}
            assert values(report, "taken", operation="bandwidth", route="auto") == {"direct"}

    return verify


def bench_jobs():
    short = "bench --quick --samples 3 --sizes 512"
    aware = {"direct", "datatype", "staged", None}
    yield job("bench/rocm-nocuda", f"{short} --json --quiet", measures(aware), mpi="rocm-nocuda")
    unaware = measures({"staged", None})
    yield job("bench/mpich", f"{short} --json --quiet", unaware, mpi="mpich", ranks=3, slow=True)
    text = prints("[1/", "SIMULATED device memory", "route exchange", "nothing about a GPU")
    options = f"{short} --operations allreduce --routes auto,exchange"
    yield job("bench/text", options, text, mpi="openmpi", slow=True)
    differ = prints("delivered different data in allgather", fails=True)
    faulty = {"LD_PRELOAD": FAKES / "libfaulty_mpi.so", "FAULT": "lose"}
    options = f"{short} --operations allgather --memory device --routes staged"
    yield job("bench/wrong-data", options, differ, slow=True, **faulty)


def jobs():
    yield script_job("tool/alone", "tool.alone", device="sim", requires=["openmpi"])
    yield from info_jobs()
    yield from check_jobs()
    yield from bench_jobs()
