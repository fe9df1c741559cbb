"""Installing, and using what was installed away from the checkout."""

from harness import ROOT
from harness.script import script_job

TOOLS = ["make", "pkg-config", "gfortran", "openmpi"]


def jobs():
    yield script_job("install/tree", "install.tree", requires=[*TOOLS, "objdump"], cores=2)
    for source, needs in (
        ("tarball", ["cmake", "flang"]),
        ("git", []),
        ("conda", ["conda-toolchain"]),
    ):
        yield script_job(
            f"install/{source}",
            "install.scratch",
            source,
            requires=[*TOOLS, "git", "julia", "python", *needs],
            skip=None if (ROOT / ".git").exists() else "this is not a git checkout",
            cores=2,
            timeout=900,
            slow=True,
        )
