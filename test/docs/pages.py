"""The documentation as blocks of code and the prose between them."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

from harness.machine import ROOT

FENCE = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

# A block is a whole program if it matches, unless `program` or `fragment` follows its language.
WHOLE = {
    "c": r"^int main\(",
    "fortran": r"^program \w",
    "julia": r"^(import|using) Gangway\b(?s:.*)\bInit\(",
    "python": r"^(import|from) gangway\b",
}


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    code: str
    mark: str

    @property
    def place(self):
        return f"{self.page.name}:{self.line}"

    @property
    def is_program(self):
        if self.mark or self.language not in WHOLE:
            return self.mark == "program"
        return bool(re.search(WHOLE[self.language], self.code, re.MULTILINE))


def pages():
    return [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks():
    for page in pages():
        text = page.read_text()
        for fence in FENCE.finditer(text):
            language, _, mark = fence[1].strip().partition(" ")
            line = text.count("\n", 0, fence.start()) + 1
            if mark and (mark not in ("program", "fragment") or language not in WHOLE):
                raise ValueError(f"{page.name}:{line}: a {language} block can't be marked {mark}")
            yield Block(page, line, language, textwrap.dedent(fence[2]), mark)


def prose(page):
    return FENCE.sub("", page.read_text())
