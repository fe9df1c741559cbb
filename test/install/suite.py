"""Installing, and using what was installed away from the checkout."""

from harness import ROOT
from harness.script import script_job

TOOLS = ["make", "pkg-config", "gfortran", "openmpi"]


def jobs():
    yield script_job("install/tree", "install.tree", requires=[*TOOLS, "objdump"], cores=2)
    yield script_job("install/recipes", "install.recipes", requires=["make"])
    for module, source, needs in (
        ("scratch", "tarball", ["julia", "python", "cmake", "flang"]),
        ("scratch", "conda", ["julia", "python", "conda-toolchain"]),
        ("packages", "pip", ["python"]),
        ("packages", "julia", ["julia"]),
    ):
        yield script_job(
            f"install/{source}",
            f"install.{module}",
            source,
            requires=[*TOOLS, "git", *needs],
            skip=None if (ROOT / ".git").exists() else "this is not a git checkout",
            cores=2,
            timeout=900,
            slow=True,
        )
