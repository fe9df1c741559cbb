"""The flags that build a kernel or an extension against the library that this package uses."""

from __future__ import annotations

from ._library import SONAME, location


def get_include() -> str:
    """The folder of gangway.h and gangway_device.h."""
    folder = location().parent
    # The second is for a library in lib/x86_64-linux-gnu and the like.
    for prefix in (folder.parent, folder.parent.parent):
        if (prefix / "include" / "gangway.h").is_file():
            return str(prefix / "include")
    raise FileNotFoundError(
        f"gangway.h is not in {folder.parent / 'include'}, beside the library in {folder}; "
        "install Gangway whole, with `make install`"
    )


def compile_flags() -> list[str]:
    """For hipcc, hiprtc or the host's compiler."""
    return [f"-I{get_include()}"]


def link_flags() -> list[str]:
    """For host code that calls `gw_` functions. A kernel alone needs none."""
    folder = location().parent
    return [f"-L{folder}", f"-Wl,-rpath,{folder}", f"-l:{SONAME}"]
