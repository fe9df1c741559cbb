"""Each libFuzzer target, for a fixed number of inputs from a fixed seed."""

import re
from pathlib import Path

from harness import BUILD, Job

HERE = Path(__file__).parent
RUNS = {"views": 100_000, "handles": 30_000, "settings": 20_000}


def finishes(runs):
    def check(status, output):
        assert status == 0 and re.search(rf"^Done {runs} runs", output, re.MULTILINE)

    return check


def jobs():
    for name, runs in RUNS.items():
        program = BUILD / "fuzz" / name
        options = [f"-runs={runs}", "-seed=1", "-max_len=512", f"-artifact_prefix={program}-"]
        options += [f"-dict={path}" for path in HERE.glob(f"{name}.dict")]
        yield Job(
            f"fuzz/{name}",
            [program, *options],
            requires=["clang-fuzzer", program],
            check=finishes(runs),
            slow=True,
        )
