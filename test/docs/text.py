"""What can be checked without running anything: links, names and syntax."""

import ast
import re
import sys

from harness.machine import ROOT
from harness.script import run_tests

from .pages import blocks, pages, prose

NAME = re.compile(r"\b(?:gw|GW)_\w+\*?")


def report(problems):
    assert not problems, "\n" + "\n".join(problems)


def links(page):
    text = re.sub(r"`[^`\n]*`", "code", prose(page))
    targets = re.findall(r"\]\(([^)\s]+)\)", text)
    return [target for target in targets if not re.match(r"[a-z]+:", target)]


def anchors(page):
    """As GitHub makes them: lower case, no punctuation, and a number after a repeat."""
    seen = []
    for heading in re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE):
        words = re.sub(r"\]\(.*?\)", "", heading.strip().lower())
        anchor = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
        yield f"{anchor}-{seen.count(anchor)}" if anchor in seen else anchor
        seen.append(anchor)


def names_in(*patterns):
    files = [path for pattern in patterns for path in ROOT.glob(pattern)]
    return {name.rstrip("*") for path in files for name in NAME.findall(path.read_text())}


def unknown(text, known):
    """A name that ends with * stands for a family."""
    return [
        name
        for name in sorted(set(NAME.findall(text)) - known)
        if not (name.endswith("*") and any(other.startswith(name[:-1]) for other in known))
    ]


def test_links_lead_to_files_and_headings(_):
    problems = []
    for page in pages():
        for link in links(page):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists():
                problems.append(f"{page.name}: {link}: there is no such file")
            elif anchor and target.suffix == ".md" and anchor not in anchors(target):
                problems.append(f"{page.name}: {link}: there is no such heading")
    assert any(map(links, pages()))
    report(problems)


def test_the_readme_links_to_every_page(_):
    readme, *others = pages()
    linked = {ROOT / link.partition("#")[0] for link in links(readme)}
    report([f"README.md has no link to {page.name}" for page in others if page not in linked])


def test_every_gw_name_exists(_):
    c = names_in("include/*.h")
    everything = c | names_in("bindings/fortran/module/*")
    texts = [(page.name, prose(page), everything) for page in pages()]
    texts += [(b.place, b.code, c if b.language in ("c", "cpp") else everything) for b in blocks()]
    report([f"{place}: {name}" for place, text, known in texts for name in unknown(text, known)])


def test_python_fragments_parse(_):
    for block in blocks():
        if block.language == "python":
            ast.parse(block.code, block.place)


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
