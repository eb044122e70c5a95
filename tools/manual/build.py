"""Build the site into build/site, from the README, docs/ and the docstrings, and check its links. Run `make docs`."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import links
import reference
from sphinx.cmd.build import build_main

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SITE = ROOT / "build" / "site"


def contents(caption: str, pages: list[str]) -> str:
    """Write a part of the sidebar."""
    return "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", "", *pages, "```\n"])


def gather(folder: Path) -> None:
    """Lay the pages out as they are in the repository, so that the same links work in both."""
    for name in ("docs", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("CONTRIBUTING.md", "CHANGELOG.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for page in folder.rglob("*.md"):
        page.write_text(re.sub(r"(\]\((?:\.\./)?)README\.md", r"\1index.md", page.read_text("utf-8")), "utf-8")
    readme = (ROOT / "README.md").read_text("utf-8")
    # The sidebar follows the README's table.
    guide = [f"{title} <{path}>" for title, path in re.findall(r"(?m)^\| \[(.+?)\]\((docs/.+?)\)", readme)]
    guide += [f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")) if f"{page.name}>" not in "".join(guide)]
    readme += contents("Guide", guide) + contents("More", ["reference/index", "CHANGELOG", "CONTRIBUTING"])
    (folder / "index.md").write_text(readme, "utf-8")
    (folder / "reference").mkdir()
    for name, text in reference.pages().items():
        (folder / "reference" / name).write_text(text, "utf-8")


def main() -> int:
    """Return 0 if the site was built without a warning, and its links hold."""
    shutil.rmtree(SITE, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "source"
        gather(source)
        status = build_main(["-qnW", "-c", str(HERE), "-d", f"{scratch}/cache", str(source), str(SITE)])
    faults = links.faults(SITE)
    print(*faults or ([] if status else [f"Open {SITE / 'index.html'}"]), sep="\n")
    return status or int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
