"""The gangway command without a launcher: its arguments, what it says is missing, and compare."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from harness import BUILD
from harness.script import run_tests

# Written by the first release. It must never change: every later release has to open it.
VERSION_1 = Path(__file__).resolve().with_name("bench-version-1.json")


def gangway(*arguments, status=0, program=BUILD / "bin/gangway", **variables):
    done = subprocess.run(
        [program, *map(str, arguments)],
        env={**os.environ, **{name: str(value) for name, value in variables.items()}},
        capture_output=True,
        timeout=60,
        check=False,
    )
    assert done.returncode == status, (done.returncode, done.stdout, done.stderr)
    return (done.stderr if status == 2 else done.stdout).decode()


def findings(output):
    return {finding["id"]: finding for finding in json.loads(output)["findings"]}


def saved(document, name="b.json"):
    Path(name).write_text(json.dumps(document))
    return name


def scaled(*factors):
    """The fixture with its first rows' times multiplied, and made free of spread."""
    document = json.loads(VERSION_1.read_text())
    for row, factor in zip(document["results"], factors):
        time = row["gangway"]["median"] * factor
        row["gangway"].update(q1=time, median=time, q3=time)
    return document


def test_help_and_version_need_nothing(_):
    assert gangway("--version").split()[1] == json.loads(gangway("--json", "--version"))["version"]
    for command in ("info", "check", "bench", "compare"):
        assert command in gangway("--help")
        assert gangway(command, "-h") == gangway("help", command)
        assert gangway(command, "--help").startswith(f"Usage: gangway {command} ")
    assert "Usage" in gangway(status=2)


def test_wrong_arguments_are_named(_):
    for arguments, words in [
        ("chekc", "did you mean check?"),
        ("info --jsno", "did you mean --json?"),
        ("info extra", '"extra"'),
        ("info --json=1", "takes no value"),
        ("check --timeout", "needs a value"),
        ("check --timeout nan", "must be a number"),
        ("check --skip mvoe", "did you mean move?"),
        ("bench --sizes 8,12", '"12"'),
        ("bench --sizes=1T", '"1T"'),
        ("bench --operations alreduce", "did you mean allreduce?"),
        ("bench --output --json", "needs a value"),
        ("compare one.json", "needs 2 arguments"),
    ]:
        assert words in gangway(*arguments.split(), status=2), arguments


def test_moved_tree_without_mpi_or_gpu_says_what_is_missing(_):
    for name in ("bin/gangway", "lib/libgangway.so.1"):
        Path(name).parent.mkdir()
        shutil.copy(BUILD / name, name)
    bare = {"program": "bin/gangway", "LD_LIBRARY_PATH": "", "GANGWAY_HIP_LIBRARY": ""}
    bare.update(ROCR_VISIBLE_DEVICES="", CUDA_VISIBLE_DEVICES="")
    found = findings(gangway("info", "--json", **bare))
    assert "no MPI was found" in found["no-mpi"]["message"] and "no-gpu" in found
    assert "There is no MPI to use" in gangway("check", status=1, **bare)


def test_info_outlives_an_mpi_that_needs_its_launcher(_):
    output = gangway("info", LD_PRELOAD=BUILD / "test/tool/libfaulty_mpi.so", FAULT="init")
    assert "may need its launcher" in " ".join(output.split()) and "Simulated" in output


def test_wrong_setting_is_an_error_and_json_survives_any_bytes(_):
    output = gangway("info", "--json", status=1, GANGWAY_ROUTE='stagd,"\t\udcff')
    assert "did you mean staged?" in findings(output)["wrong-setting"]["message"]
    word = 'a"\\\t\u00e9\U0001f600'
    output = gangway("info", "--json", status=1, GANGWAY_ROUTE=f"{word}\udcff\udce2", LC_ALL="C")
    assert output.isascii()
    assert f"{word}\ufffd\ufffd" in findings(output)["wrong-setting"]["message"]


def test_gpu_library_that_cannot_be_loaded_is_an_error(_):
    for command in ("info", "check"):
        output = gangway(command, "--json", status=1, GANGWAY_HIP_LIBRARY="/absent/libamdhip64.so")
        assert "GANGWAY_HIP_LIBRARY: /absent/" in findings(output)["wrong-setting"]["message"]


def test_compare_opens_what_bench_writes(_):
    options = "--quick --operations allreduce --sizes 2KiB,8,8 --memory host --output new.json"
    assert "Gangway us" in gangway("bench", *options.split())
    rows = json.loads(gangway("compare", VERSION_1, "new.json", "--json"))["results"]
    assert [row["bytes"] for row in rows] == [8, 2048, 8, 2048]


def test_version_1_still_opens(_):
    report = json.loads(gangway("compare", VERSION_1, VERSION_1, "--json"))
    stored = json.loads(VERSION_1.read_text())["results"]
    assert [row["a"] for row in report["results"]] == [row["gangway"]["median"] for row in stored]
    assert report["geometric_mean"] == 1 and report["simulated"]
    assert "Open MPI 5.0.7" in report["a"]["system"]


def test_ratios_are_b_over_a_in_the_text_and_the_picture(_):
    second = scaled(8, 0.25)
    count = len(second["results"]) - 1
    del second["results"][-1]
    second["results"].reverse()
    second["system"]["facts"]["host.cpu"] = '<b> & "\x1b \U0001f600'
    files = [VERSION_1, saved(second)]
    text = gangway("compare", *files)
    assert "8.00  slower" in text and "0.25  faster" in text and "1 that only A has" in text
    assert f"B takes {2 ** (1 / count):.2f} times" in text and "\x1b" not in text
    assert "differ in hardware or software" in text and "nothing about a GPU" in text

    shapes = list(ElementTree.parse("gangway-compare.svg").getroot())
    fills = {label.text: box.get("fill") for box, label in zip(shapes, shapes[1:]) if box.get("x")}
    red, blue = slice(1, 3), slice(5, 7)
    assert fills["8.00"][red] > fills["8.00"][blue] and fills["0.25"][red] < fills["0.25"][blue]
    assert any("<b> &" in text and "\U0001f600" in text for text in filter(None, fills))
    gangway("compare", *files, "--fail-above", 7.9, status=1)
    gangway("compare", *files, "--fail-above", 8.1)


def test_difference_within_the_spread_is_no_failure(_):
    second = scaled(8)
    second["results"][0]["gangway"]["q1"] = 1e-12
    assert "8.00\n" in gangway("compare", VERSION_1, saved(second), "--fail-above", 2)


def test_harmless_changes_to_a_file_are_accepted(_):
    document = scaled()
    document["later"] = {"field": [1, None, True]}
    expected = gangway("compare", VERSION_1, saved(document))
    text = json.dumps(document, indent="\t", sort_keys=True).replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
        Path("b.json").write_bytes(text.encode(encoding))
        assert gangway("compare", VERSION_1, "b.json") == expected, encoding


def test_compare_takes_any_name_in_any_locale(_):
    document = scaled()
    document["system"]["facts"]["host.cpu"] = "Xeon\u00ae"
    files = [VERSION_1, saved(document, "-caf\u00e9.json")]
    report = json.loads(gangway("compare", "--json", "--", *files, LC_ALL="C"))
    assert report["b"]["path"] == files[1] and "Xeon\u00ae" in report["b"]["system"]
    assert "Xeon\u00ae" in gangway("compare", "--", *files, LC_ALL="C")
    assert f"B: {files[1]}" in Path("gangway-compare.svg").read_text(encoding="utf-8")


def test_compare_runs_no_python_code_of_the_users(folder):
    Path("json.py").write_text("raise SystemExit(9)")
    assert "1.00 times" in gangway("compare", VERSION_1, VERSION_1, PYTHONPATH=folder)


def test_compare_says_what_it_lacks(folder):
    arguments = ["compare", VERSION_1, VERSION_1]
    assert "needs python3" in gangway(*arguments, status=2, PATH=folder)
    Path("bin").mkdir()
    alone = shutil.copy(BUILD / "bin/gangway", "bin")
    assert f"needs {folder}/share/gangway/" in gangway(*arguments, status=2, program=alone)


def test_wrong_or_damaged_file_is_explained(_):
    good = VERSION_1.read_bytes()
    document = json.loads(good)

    def changed(**fields):
        return json.dumps({**document, **fields}).encode()

    def with_row(**fields):
        return changed(results=[{**document["results"][0], **fields}])

    for content, words in [
        (b"", "it is empty"),
        (good[: good.index(b'"q3"')], "cut off"),
        (b"[1] UCX WARN x\n" + good, "line 1: found `UCX WARN x`"),
        (b"Warning: no IB\n" + good, "line 1: found `Warning: no IB`"),
        (good[: good.index(b"EPYC")], "cut off"),
        (good + good, "Extra data"),
        (good.replace(b'"ranks":', b'"ranks"'), "line 7: found `2,`: Expecting ':'"),
        (good.replace(b"EPYC", b"\xae"), "save the file as UTF-8"),
        (gzip.compress(good), "gunzip"),
        (b"[" * 100000, "nested too deeply"),
        (with_row(bytes=1e999), 'result 1: "bytes" must be a number'),
        (with_row(bytes=True), '"bytes" must be a number'),
        (with_row(gangway={"median": float("nan")}), '"median" must be a number'),
        (b"[]", 'no "format"'),
        (changed(format="gangway-info"), 'its format is "gangway-info"'),
        (changed(format_version=2), "use a newer one"),
        (changed(results=[]), 'no "results"'),
        (changed(results=[3]), "must be an object"),
        (changed(results=document["results"] * 2), "two results for"),
        (with_row(bytes="8"), '"bytes" must be a number'),
        (with_row(bytes=8.5), "whole number"),
        (with_row(layout=None), '"layout" must be a short text'),
        (with_row(gangway={"median": 0}), '"median" must be a number'),
        (with_row(gangway={"median": 1}), '"q1" is missing'),
        (with_row(bytes=24), "no row in common"),
    ]:
        Path("b.json").write_bytes(content)
        message = gangway("compare", VERSION_1, "b.json", status=2)
        assert "b.json" in message and words in message, (words, message)
    assert "No such file" in gangway("compare", "absent.json", VERSION_1, status=2)
    assert "Is a directory" in gangway("compare", ".", VERSION_1, status=2)
    assert not Path("gangway-compare.svg").exists()


def test_picture_that_cannot_be_written_is_an_error(_):
    files = [VERSION_1, saved(scaled())]
    assert "would overwrite" in gangway("compare", *files, "--heatmap", "./b.json", status=2)
    assert "can't write no/x.svg" in gangway("compare", *files, "--heatmap", "no/x.svg", status=2)
    assert "No space left" in gangway("compare", *files, "--heatmap", "/dev/full", status=2)


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
