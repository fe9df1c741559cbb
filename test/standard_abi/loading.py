"""Which library is chosen, and what it is taken for."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from harness import BUILD, locate
from harness.environment import launcher, private_libraries
from harness.script import run_tests

LIBRARY = private_libraries("abi")[0] / "libmpi_abi.so.1"
MAKERS_OWN = LIBRARY.resolve().with_name("libmpi.so.12")
LAYER = BUILD / "test/standard_abi/libmpi_layer.so"


def info(mpi=None, tree=BUILD, **variables):
    """The facts and the errors of `gangway info`, alone or on two ranks under `mpi`'s launcher."""
    paths = f"{tree / 'lib'}:{LIBRARY.parent}"
    settings = {"GANGWAY_MPI": "auto", "LD_LIBRARY_PATH": paths, **variables}
    command = ["env", *(f"{k}={v}" for k, v in settings.items()), tree / "bin/gangway"]
    output = subprocess.run(
        [*launcher(mpi or "none", 2), *command, "info", "--json"],
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    ).stdout
    report = json.JSONDecoder().raw_decode(output, output.index('{\n  "format"'))[0]
    errors = [found["message"] for found in report["findings"] if found["level"] == "error"]
    return report["system"]["facts"], " ".join(errors)


def chosen(*arguments, **variables):
    facts, errors = info(*arguments, **variables)
    assert not errors, errors
    return facts["mpi.family"], facts["mpi.library"]


def version():
    mpiexec = subprocess.check_output([locate("abi"), "--version"], text=True)
    return f"MPICH {mpiexec.split('Version:')[1].split()[0]}"


def test_the_setting_or_the_path_chooses_it(_):
    assert chosen(GANGWAY_MPI="abi") == ("abi", version())
    assert chosen(GANGWAY_MPI_LIBRARY=LIBRARY) == ("abi", version())


def test_one_that_the_host_has_loaded_wins(_):
    assert chosen(LD_PRELOAD=LIBRARY, GANGWAY_MPI="mpich") == ("abi", version())


def test_the_makers_own_library_is_not_taken_for_it(_):
    assert chosen(GANGWAY_MPI_LIBRARY=MAKERS_OWN) == ("mpich", version())


def test_a_build_with_no_other_module_needs_no_setting(tree):
    for name in ("bin/gangway", "lib/libgangway.so.1", *BUILD.glob("lib/*_abi.so")):
        target = tree / Path(name).parent.name
        target.mkdir(exist_ok=True)
        shutil.copy(BUILD / name, target)
    assert chosen(tree=tree) == ("abi", version())
    assert chosen("abi", tree) == ("abi", version())
    assert "can't use mpich" in info("abi", tree, GANGWAY_MPI="mpich")[1]


def test_both_of_a_makers_libraries_are_an_error(_):
    for both in (f"{LIBRARY}:{MAKERS_OWN}", f"{MAKERS_OWN}:{LIBRARY}"):
        errors = info(LD_PRELOAD=both)[1]
        assert all(str(text) in errors for text in ("two MPI", LIBRARY, MAKERS_OWN)), errors


def test_the_mpi_under_a_layer_is_no_second_one_unless_the_host_loaded_it(_):
    assert chosen(GANGWAY_MPI_LIBRARY=LAYER) == ("abi", "A layer")
    assert "two MPI libraries" in info(LD_PRELOAD=f"{LIBRARY}:{LAYER}")[1]


def test_the_maker_comes_from_the_version_string(_):
    for text, name in [
        ("Open MPI v6.0.0rc2, package: Debian OpenMPI", "Open MPI 6.0.0rc2"),
        ("MPI VERSION    : CRAY MPICH version 9.0.1.4 (ANL base 4.1.2)", "Cray MPICH 9.0.1.4"),
    ]:
        assert chosen(GANGWAY_MPI_LIBRARY=LAYER, LAYER_NAME=text) == ("abi", name)


def test_the_transport_is_the_network_module_in_use(_):
    assert info(GANGWAY_MPI="abi")[0]["mpi.transport"] == "ch4:ucx"
    ofi = {"MPIR_CVAR_CH4_NETMOD": "ofi", "FI_PROVIDER": "shm"}
    assert info(GANGWAY_MPI="abi", **ofi)[0]["mpi.transport"] == "ch4:ofi"


def test_a_launcher_goes_with_the_maker(_):
    """These variables say that there are two ranks, but nothing connects MPI to the other."""
    open_mpi = {"OMPI_COMM_WORLD_LOCAL_RANK": 0, "OMPI_COMM_WORLD_SIZE": 2}
    errors = info(GANGWAY_MPI="abi", **open_mpi)[1]
    assert all(text in errors for text in ("sees 1", "own libmpi_abi", "GANGWAY_MPI=openmpi"))
    errors = info(GANGWAY_MPI_LIBRARY=LAYER, LAYER_NAME="Open MPI v6.0.0", **open_mpi)[1]
    assert "sees 1" in errors and "matching PMI" in errors, errors


def test_a_later_version_of_the_abi_is_refused(_):
    assert "version 2 of the standard ABI" in info("abi", GANGWAY_MPI_LIBRARY=LAYER, LAYER_ABI=2)[1]


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
