"""The Julia package against gangway.h, and against its pinned names."""

import subprocess
import sys
from functools import lru_cache
from pathlib import Path

from harness import LAUNCH
from harness.script import run_tests

from . import names
from .header import STRUCTS, assert_in_c, assert_reaches_the_header, field_facts

LEFT_OUT = {
    "the GPU packages have them": """gw_malloc gw_free gw_copy gw_memory_query gw_stream_create
        gw_stream_destroy""",
    "MPI.jl has no such call": "gw_topo_test",
    "they serve Fortran": "gw_mpi_constants gw_op_from_fortran gw_comm_call_errhandler",
    "an array describes itself": "gw_view_dense gw_view_slice",
    "each request follows the stream of its own arrays": "gw_startall",
    "they serve the layer in C": "gw_plain_wanted gw_plain_usage gw_pack gw_unpack",
}


@lru_cache(maxsize=None)
def output():
    julia = ["julia", "--startup-file=no", "-O0", "--compile=min"]
    command = [LAUNCH, "--mpi", "none", *julia, Path(__file__).with_name("declarations.jl")]
    return subprocess.check_output(command, text=True)


def facts(kind):
    found = [line.split()[1:] for line in output().splitlines() if line.startswith(f"{kind} ")]
    assert found, f"declarations.jl printed no {kind}"
    return found


def public():
    return names.parse(" ".join(words) for words in facts("name"))


def test_every_function_is_reachable(_):
    assert_reaches_the_header([name for (name,) in facts("call")], LEFT_OUT)


def test_structs_match_the_header(_):
    sizes = dict(facts("struct"))
    claims = []
    for struct, declared in STRUCTS.items():
        fields = [words[1:] for words in facts("field") if words[0] == struct]
        assert [kind for kind, *_ in fields] == [kind for _, kind in declared], struct
        claims.append(f"sizeof({struct}) == {sizes[struct]}")
        for (field, _), (_, offset, size) in zip(declared, fields):
            claims += field_facts(struct, field, offset, size)
    assert_in_c(claims)


def test_public_names_are_pinned(_):
    names.assert_pinned("julia", public())


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
