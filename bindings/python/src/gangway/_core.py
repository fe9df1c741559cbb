"""The extension, which is in the package or else beside the library. _core.pyi describes it."""

import importlib
import sys

from ._library import location

_beside = str(location().parent / "gangway" / "python")
sys.modules[__package__].__path__.append(_beside)
try:
    _extension = importlib.import_module("._extension", __package__)
except ModuleNotFoundError:
    raise ImportError(
        f"Gangway's extension for this Python is neither in the package nor in {_beside}. Install "
        f"Python's headers, and run `make install PYTHON={sys.executable}` in Gangway's source."
    ) from None
globals().update((name, value) for name, value in vars(_extension).items() if name[0] != "_")
