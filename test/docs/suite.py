"""README.md and docs/: whole programs must run, and the rest must name what exists."""

from pathlib import Path

from docs.pages import blocks
from harness import BUILD, Job
from harness.script import script_job

NEEDS = {
    "c": [],
    "fortran": [BUILD / "lib/libgangway_fortran.so"],
    "julia": ["julia"],
    "python": ["python"],
}


def jobs():
    yield script_job("docs/text", "docs.text")

    julia = [block for block in blocks() if block.language == "julia" and not block.is_program]
    check = [
        "julia",
        "--startup-file=no",
        "--compile=min",
        Path(__file__).with_name("fragments.jl"),
    ]
    arguments = [word for block in julia for word in (block.place, block.code)]
    yield Job("docs/julia-fragments", [*check, *arguments], requires=["julia"], slow=True)

    for block in blocks():
        if block.is_program:
            yield script_job(
                f"docs/{block.place}/{block.language}",
                "docs.program",
                block.place,
                requires=["openmpi", *NEEDS[block.language]],
                cores=2,
                timeout=180,
                slow=block.language in ("julia", "python"),
            )
