"""What pip calls to build the package (PEP 517 and 660). The Makefile does the building.

It needs only the standard library, so that installing downloads nothing. A wheel holds the library
and the command in gangway/_prefix. The copy of this package in an installation has no C sources
round it, and gives a wheel that uses that installation.
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import stat
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Iterator, NamedTuple

PROJECT = Path(__file__).resolve().parents[1]
PACKAGE = PROJECT / "src/gangway"
ROOT = PROJECT.parents[1]
HAS_SOURCES = (ROOT / "ci/packaging/bundle").exists()

VERSION = re.findall(r'__version__ = "(.*)"', (PACKAGE / "__init__.py").read_text("utf-8"))[0]
NAME = f"gangway-{VERSION}"
METADATA = (PROJECT / "backend/METADATA").read_bytes().replace(b"@VERSION@", VERSION.encode())
COMMAND = b"[console_scripts]\ngangway = gangway._command:main\n"
PURE = "py3-none-any"


class File(NamedTuple):
    name: str
    data: bytes
    executable: bool = False


def read(path: Path, name: str) -> File:
    return File(name, path.read_bytes(), bool(path.stat().st_mode & stat.S_IXUSR))


def files_in(folder: Path, under: str) -> Iterator[File]:
    for path in sorted(folder.rglob("*")):
        name = f"{under}/{path.relative_to(folder)}"
        if path.is_symlink() and path.suffix == ".so":
            # A wheel holds no links, and a copy could be loaded twice. The linker reads this.
            yield File(name, f"INPUT({os.readlink(path)})\n".encode())
        elif path.is_file() and "__pycache__" not in name:
            yield read(path, name)


def binary_tag(extension: Path) -> str:
    platform = re.sub(r"\W", "_", sysconfig.get_platform())
    if ".abi3" in extension.suffixes:
        return f"cp311-abi3-{platform}"
    python = f"cp3{sys.version_info.minor}"
    return f"{python}-{python}{sys.abiflags}-{platform}"


def build(*command: str | Path) -> None:
    """It exits without a traceback, which would push the cause out of view."""
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit(
            f"Gangway can't be built: {sys.executable} has no Python.h. Install python3-dev "
            "(Debian, Ubuntu) or python3-devel (Fedora, RHEL), and try again."
        )
    status = subprocess.call([*command, f"PYTHON={sys.executable}"])
    if status:
        sys.exit(status)


def write_wheel(folder: str, tag: str, files: list[File]) -> str:
    info = f"{NAME}.dist-info"
    pure = str(tag == PURE).lower()
    header = f"Wheel-Version: 1.0\nGenerator: gangway\nRoot-Is-Purelib: {pure}\nTag: {tag}\n"
    files = [*files, File(f"{info}/METADATA", METADATA), File(f"{info}/WHEEL", header.encode())]
    if HAS_SOURCES:
        files += [File(f"{info}/entry_points.txt", COMMAND)]
        files += [read(ROOT / "LICENSE", f"{info}/LICENSE")]
    record = ""
    for file in files:
        digest = base64.urlsafe_b64encode(hashlib.sha256(file.data).digest()).rstrip(b"=")
        record += f"{file.name},sha256={digest.decode()},{len(file.data)}\n"
    files.append(File(f"{info}/RECORD", f"{record}{info}/RECORD,,\n".encode()))
    name = f"{NAME}-{tag}.whl"
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for file in files:
            entry = zipfile.ZipInfo(file.name)
            entry.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            wheel.writestr(entry, file.data, zipfile.ZIP_DEFLATED)
    return name


def source_names() -> list[str]:
    if (ROOT / ".git").exists():
        listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT)
        return os.fsdecode(listed).split("\0")
    paths = (path.relative_to(ROOT) for path in ROOT.rglob("*"))
    made = {"build", "dist", "__pycache__", "PKG-INFO"}
    return sorted(str(path) for path in paths if not made.intersection(path.parts))


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    files = list(files_in(PACKAGE, "gangway"))
    if not HAS_SOURCES:
        return write_wheel(wheel_directory, PURE, files)
    with tempfile.TemporaryDirectory() as prefix:
        build(ROOT / "ci/packaging/bundle", prefix)
        # In the package itself, it also serves a library that GANGWAY_LIBRARY names.
        (extension,) = Path(prefix, "lib/gangway/python").iterdir()
        files.append(read(extension, f"gangway/{extension.name}"))
        extension.unlink()
        files += files_in(Path(prefix), "gangway/_prefix")
    return write_wheel(wheel_directory, binary_tag(extension), files)


def build_editable(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    """The package stays where it is, and uses what `make` builds there."""
    if HAS_SOURCES:
        build("make", "-sC", ROOT, f"-j{len(os.sched_getaffinity(0))}")
    path = File("gangway.pth", os.fsencode(PACKAGE.parent) + b"\n")
    return write_wheel(wheel_directory, PURE, [path])


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    """Without this, pip would compile everything to learn the version."""
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir()
    (info / "METADATA").write_bytes(METADATA)
    if HAS_SOURCES:
        (info / "entry_points.txt").write_bytes(COMMAND)
    return info.name


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    if not HAS_SOURCES:
        sys.exit("An sdist holds the library's sources, so make it in a checkout of Gangway.")
    files = [read(ROOT / name, name) for name in source_names() if (ROOT / name).is_file()]
    newest = max(int((ROOT / file.name).stat().st_mtime) for file in files)
    name = f"{NAME}.tar.gz"
    Path(sdist_directory).mkdir(parents=True, exist_ok=True)
    with tarfile.open(Path(sdist_directory, name), "w:gz", format=tarfile.PAX_FORMAT) as sdist:
        for file in [File("PKG-INFO", METADATA), *files]:
            entry = tarfile.TarInfo(f"{NAME}/{file.name}")
            entry.size, entry.mtime = len(file.data), newest
            entry.mode = 0o755 if file.executable else 0o644
            sdist.addfile(entry, io.BytesIO(file.data))
    return name
