"""What the test programs share. Importing it holds every call through ctypes to gangway.h."""

import contextlib
import ctypes
import re
import sys
import traceback
from pathlib import Path

from gangway._library import library

INCLUDE = Path(__file__).resolve().parents[3] / "include"
HEADER = re.sub(r"/\*.*?\*/", "", (INCLUDE / "gangway.h").read_text(), flags=re.S)
PROTOTYPES = {
    name: [] if parameters == "void" else [text.strip() for text in parameters.split(",")]
    for name, parameters in re.findall(r"\b(gw_\w+)\(([^()]*)\);", HEADER)
}
NARROW = ("int32_t", "gw_status", "gw_memory", "gw_route", "gw_protocol")
POINTERS = ("gw_stream",)
POINTEES = {"gw_envelope": "Envelope", "gw_link": "Link", "gw_field": "Field", "gw_box": "Box"}
POINTEES.update(gw_init_options="InitOptions", gw_heap_context="HeapContext")


def fits(parameter, argument):
    """Whether ctypes, without argtypes, passes `argument` as the C parameter needs it."""
    kind = parameter.replace("const ", "").split()[0]
    argument = getattr(argument, "_as_parameter_", argument)
    prepared = re.match(r"<cparam '(.)'", repr(argument))
    if "*" in parameter or kind in POINTERS:
        target = getattr(argument, "_obj", None)
        if isinstance(argument, ctypes.Array):
            target = argument._type_()
        if target is not None and kind in POINTEES:
            return type(target).__name__ == POINTEES[kind]
        if target is not None:
            return ctypes.sizeof(target) == (1 if kind == "char" else 4 if kind in NARROW else 8)
        if isinstance(argument, bytes):
            return parameter.startswith("const")
        is_address = isinstance(argument, ctypes.c_void_p)
        return argument is None or is_address or (prepared and prepared[1] in "Pz")
    if kind in NARROW:
        return type(argument) is int and -(2**31) <= argument < 2**31
    if kind in ("int64_t", "gw_type"):
        return prepared and prepared[1] in "lq"
    return isinstance(argument, ctypes.c_uint64) or (prepared and prepared[1] in "LQ")


def guard(name, function, parameters):
    def call(*arguments):
        assert len(arguments) == len(parameters), f"{name} got {len(arguments)} arguments"
        for parameter, argument in zip(parameters, arguments):
            assert fits(parameter, argument), f"{name} got {argument!r} for {parameter}"
        return function(*arguments)

    return call


# Finalizers call gw_release after this module has gone, and the loader is asked about gw_version.
for name, parameters in PROTOTYPES.items():
    if name not in ("gw_release", "gw_version") and hasattr(library(), name):
        setattr(library(), name, guard(name, getattr(library(), name), parameters))


@contextlib.contextmanager
def raises(kind, text):
    caught = []
    try:
        yield caught
    except kind as error:
        assert text in str(error), f"{text!r} is not in {str(error)!r}"
        caught.append(error.with_traceback(None))
    else:
        raise AssertionError(f"no {kind.__name__} was raised")


def tests_in(namespace):
    return {
        name[len("test_") :].replace("_", " "): test
        for name, test in namespace.items()
        if name.startswith("test_")
    }


def run(namespace):
    """Run the module's test_ functions on every rank. A failure ends the job: peers would hang."""
    from gangway import MPI

    def report(line):
        MPI.COMM_WORLD.Barrier()
        if MPI.COMM_WORLD.rank == 0:
            sys.stdout.write(f"{line}\n")
            sys.stdout.flush()

    tests = tests_in(namespace)
    for label, test in tests.items():
        try:
            test()
        except Exception:
            traceback.print_exc()
            sys.stdout.write(f"not ok {label}\n")
            MPI.COMM_WORLD.Abort(1)
        report(f"ok {label}")
    report(f"1..{len(tests)}")
