"""For Spack 1.0 or later: `spack repo add ci/packaging/spack_repo/gangway`."""

from pathlib import Path
from typing import List

from spack.package import EnvironmentModifications, depends_on, license, variant, version
from spack_repo.builtin.build_systems.makefile import MakefilePackage

OPEN_MPIS = ("openmpi", "hpcx-mpi", "spectrum-mpi", "fujitsu-mpi", "nvhpc")


class Gangway(MakefilePackage):  # type: ignore[misc]
    """Pass GPU arrays, and any strided view of them, to MPI."""

    # The checkout that this file lies in.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("MIT")

    version("main", branch="main")

    variant("fortran", default=True, description="Build the Fortran module")
    variant("python", default=False, description="Build the Python package's extension")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("pkgconfig", type="build")
    depends_on("libffi")
    depends_on("mpi")
    depends_on("python@3.8:", type=("build", "link", "run"), when="+python")

    # `make test` installs what it needs with apt and conda, which is not for Spack to run.
    build_time_test_callbacks = ()

    @property
    def build_targets(self) -> List[str]:
        # Naming every wrapper keeps the machine's own MPIs out.
        mpi = self.spec["mpi"]
        family = "OPENMPI" if mpi.name in OPEN_MPIS else "MPICH"
        settings = {"MPICC_OPENMPI": "", "MPICC_MPICH": "", "MPICC_ABI": "", "PYTHON": ""}
        settings[f"MPICC_{family}"] = mpi.mpicc
        if self.spec.satisfies("+python"):
            settings["PYTHON"] = self.spec["python"].command.path
        if self.spec.satisfies("~fortran"):
            settings["FC"] = ""
        return [f"{name}={value}" for name, value in settings.items()]

    @property
    def install_targets(self) -> List[str]:
        return ["install", f"PREFIX={self.prefix}", *self.build_targets]

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        if self.spec.satisfies("+python"):
            env.prepend_path("PYTHONPATH", self.prefix.share.gangway.python.src)
