"""The sources include only what docs/architecture.md allows their layer to call."""

import re

from harness import Job

LAYERS = ["base", "device", "mpi", "reduce", "layout", "heap", "engine", "api"]
MAY_INCLUDE = {
    "api": LAYERS,
    "engine": LAYERS[:-1],
    "heap": ["reduce", "device", "mpi", "base"],
    "layout": ["device", "base"],
    "reduce": ["device", "base"],
    "device": ["base"],
    "mpi": ["device", "base"],
    "base": [],
    "tool": ["base/words.h", "mpi/plain"],
}


def keeps_to_its_layer(status, output):
    includes = re.findall(r'^src/((\w+)/\S+?):#include ([<"])(\S+)[>"]', output, re.MULTILINE)
    assert status == 0 and len(includes) > 100, "the sources were not found"
    for path, layer, quote, name in includes:
        if name == "mpi.h":
            assert path.startswith(("mpi/module/", "mpi/plain/")), f"src/{path} includes mpi.h"
        elif quote == '"' and "/" in name:
            allowed = (layer, *MAY_INCLUDE[layer])
            assert name.startswith(allowed), f"src/{path} may not include {name}"


def jobs():
    yield Job("layers", ["grep", "-r", "^#include", "src"], check=keeps_to_its_layer)
