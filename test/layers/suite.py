"""The library has the structure that docs/internals/architecture.md gives it."""

import re
import subprocess

from harness import BUILD, ROOT, Job

BELOW_OBJECTS = {
    "base": [],
    "device": ["base"],
    "mpi": ["device", "base"],
    "reduce": ["device", "base"],
    "layout": ["device", "base"],
    "heap": ["reduce", "device", "mpi", "base"],
}
UPWARDS = [*BELOW_OBJECTS, "object", "call", "pipeline", "protocol", "driver", "onesided", "plan"]
UPWARDS.append("api")
MAY_INCLUDE = {
    **{layer: UPWARDS[:height] for height, layer in enumerate(UPWARDS)},
    **BELOW_OBJECTS,
    "pmpi": [],
    "tool": ["base/words.h", "mpi/plain"],
}


def keeps_to_its_layer(status, output):
    includes = re.findall(r'^src/((\w+)/\S+?):#include ([<"])(\S+)[>"]', output, re.MULTILINE)
    assert status == 0 and len(includes) > 100, "the sources were not found"
    for path, layer, quote, name in includes:
        if name == "mpi.h":
            assert path.startswith(("mpi/module/", "mpi/plain/", "pmpi/")), (
                f"src/{path} includes mpi.h"
            )
        elif quote == '"' and "/" in name:
            allowed = (layer, *MAY_INCLUDE[layer])
            assert name.startswith(allowed), f"src/{path} may not include {name}"


def has_no_cycle(status, output):
    symbols = re.findall(r"/obj/src/(\S+)\.o: (\w+) (\w)", output)
    assert status == 0 and len(symbols) > 1000, "the object files were not found"
    homes = {symbol: file for file, symbol, kind in symbols if kind != "U"}
    uses = {f"{file} {homes.get(symbol, file)}\n" for file, symbol, _ in symbols}
    order = subprocess.run(
        ["tsort"], input="".join(uses), capture_output=True, text=True, check=False
    )
    assert order.returncode == 0, order.stderr


def names_none(status, output):
    assert status == 1, f"only src/protocol may ask which protocol a call has:\n{output}"


def jobs():
    sources = [source for layer in UPWARDS for source in sorted(ROOT.glob(f"src/{layer}/*.c"))]
    objects = [BUILD / "obj" / source.relative_to(ROOT).with_suffix(".o") for source in sources]
    nm = ["nm", "-APg", *(path for path in objects if path.exists())]
    yield Job("layers/includes", ["grep", "-r", "^#include", "src"], check=keeps_to_its_layer)
    yield Job("layers/cycles", nm, check=has_no_cycle)
    asking = r"&protocol_|(==|!=|case) GW_PROTOCOL_|strcmp.*protocol->name"
    others = [f"src/{layer}" for layer in UPWARDS if layer != "protocol"]
    yield Job("layers/protocols", ["grep", "-rE", asking, *others], check=names_none)
