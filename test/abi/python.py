"""The Python package against its pinned names."""

import inspect
import sys

from harness import ROOT
from harness.script import run_tests

from . import names

sys.path.insert(0, str(ROOT / "bindings/python/src"))

KERNEL_HEADERS_OWN = {"size", "reserved", "arrivals", "barriers", "scratch", "scratch_bytes"}


def arguments(function):
    ordered, unordered = [], set()
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY:
            unordered.add(parameter.name)
        elif parameter.kind is parameter.VAR_POSITIONAL:
            unordered.add("*")
        elif parameter.kind is parameter.VAR_KEYWORD:
            unordered.add("**")
        elif parameter.name not in ("self", "cls"):
            ordered.append(parameter.name + "?" * (parameter.default is not parameter.empty))
    return ordered, unordered


def members(kind):
    """Those that the package defines: what is inherited from Python differs by its version."""
    for base in kind.__mro__:
        if base.__module__.startswith("gangway"):
            yield from (
                name for name in vars(base) if not name.startswith("_") and hasattr(kind, name)
            )


def entry(value):
    return arguments(value) if inspect.isroutine(value) else ([], set())


def public():
    import gangway

    gangway.rc.initialize = False
    from gangway import MPI

    entries = {f"gangway.{name}": entry(getattr(gangway, name)) for name in gangway.__all__}
    entries.update((f"gangway.rc.{name}", entry(None)) for name in members(type(gangway.rc)))
    for name in MPI.__all__:
        value = vars(MPI).get(name)  # some constants exist only once MPI has started
        entries[f"MPI.{name}"] = entry(value)
        if inspect.isclass(value) and name != "Intracomm":
            parent = MPI.Comm if value is MPI.Cartcomm else MPI.Request
            inherited = set(members(parent)) if parent in value.__mro__[1:] else set()
            hidden = KERNEL_HEADERS_OWN if value is MPI.HeapContext else set()
            for member in set(members(value)) - inherited - hidden:
                entries[f"MPI.{name}.{member}"] = entry(getattr(value, member))
            if name in ("Comm", "HaloField", "Heap", "Link"):  # programs never construct the rest
                entries[f"MPI.{name}"] = arguments(value)
    return entries


def test_public_names_are_pinned(_):
    names.assert_pinned("python", public())


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
