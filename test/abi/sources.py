"""What several files must say alike, and the rules of the pinned lists."""

import re
import sys

from harness import ROOT
from harness.script import run_tests

from . import header, names


def test_the_versions_agree(_):
    version = ".".join(re.findall(r"#define GW_VERSION_\w+ (\d+)", header.CODE))
    assert f'\nversion = "{version}"' in (ROOT / "bindings/julia/Project.toml").read_text()
    python = (ROOT / "bindings/python/src/gangway/__init__.py").read_text()
    assert f'\n__version__ = "{version}"' in python


def test_the_kernel_header_has_the_same_context(_):
    code = header.code_of(header.INCLUDE / "gangway_device.h")
    body = re.search(r"struct gw_heap_context \{(.*?)\}", code, re.S)[1]
    for plain, exact in [
        ("unsigned long", "uint64_t"),
        ("unsigned", "uint32_t"),
        ("long", "int64_t"),
        ("int", "int32_t"),
    ]:
        body = re.sub(rf"\b{plain}\b", exact, body)
    assert header.struct_fields(body) == header.STRUCTS["gw_heap_context"]


def test_every_struct_starts_with_its_size(_):
    assert len(header.STRUCTS) == header.CODE.count("typedef struct")
    never_grow = ("gw_block", "gw_items")
    for struct, fields in header.STRUCTS.items():
        assert struct in never_grow or fields[0] == ("size", "uint32_t"), struct


def test_every_field_and_typedef_is_pinned(_):
    pinned = (ROOT / "test/abi/layout.c").read_text()
    wanted = [f"CHECK_FIELD({s}, {f}," for s, fields in header.STRUCTS.items() for f, _ in fields]
    wanted += [f"CHECK_EQ(sizeof({name})," for name in (*header.STRUCTS, *header.TYPEDEFS)]
    header.report([f"test/abi/layout.c lacks {text}" for text in wanted if text not in pinned])


def test_a_pinned_list_may_only_grow(_):
    def is_kept(line):
        return not list(names.breaks(names.parse(["f a b? | k"]), names.parse([line])))

    assert all(map(is_kept, ["f a b? | k", "f a? b? c? | j k"]))
    broken = ["g a b? | k", "f a | k", "f a b | k", "f b? a | k", "f a b? c | k", "f a b? | j"]
    assert not any(map(is_kept, broken))


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
