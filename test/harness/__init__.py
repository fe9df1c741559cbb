"""What test/launch, test/run and test/demo share, and what a suite.py imports."""

from .job import Job
from .machine import BUILD, DEPS, MPIS, ROOT, has_gpu, locate, missing

LAUNCH = ROOT / "test" / "launch"

__all__ = ["BUILD", "DEPS", "LAUNCH", "MPIS", "ROOT", "Job", "has_gpu", "locate", "missing"]
