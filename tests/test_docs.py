"""The README and every page of docs/ run as written."""

import re

import pytest
import torch
from scripts import ROOT, run_script

import mxnet as mx

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^( *)```python\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def as_script(page):
    """Keep the Python blocks, each on its own lines, so that a traceback's numbers are the page's."""
    script = ""
    for block in BLOCK.finditer(page):
        script += "\n" * (page.count("\n", 0, block.start(2)) - script.count("\n"))
        script += re.sub(f"(?m)^{block[1]}", "", block[2])
    return script


def test_blocks_keep_their_line_numbers():
    page = "# Title\n```python\na = 1\n```\n```sh\nls\n```\n- item\n  ```python\n  b = a\n  ```\n"
    assert as_script(page) == "\n\na = 1\n" + "\n" * 6 + "b = a\n"


@pytest.mark.parametrize("page", [p for p in PAGES if "```python" in p.read_text("utf-8")], ids=lambda p: p.stem)
def test_page_runs(page, tmp_path):
    script, folder = tmp_path / f"{page.stem}_md.py", tmp_path / "empty"
    script.write_text(as_script(page.read_text("utf-8")), "utf-8")
    folder.mkdir()
    run_script(script, folder=folder)


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="the page shows oneDNN's form")
def test_the_generated_code_is_as_the_architecture_shows_it(capsys):
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    code, shown = re.search(r"(?s)```python\n(net = .*?)```\s+```text\n(.*?)```", page).groups()
    exec(code, {"mx": mx})
    assert capsys.readouterr().out.strip() == shown.strip()


def test_each_dialect_field_has_a_row():
    from mxnet._dialect import Dialect

    section = (ROOT / "docs" / "migrating.md").read_text("utf-8").split("## The two dialects")[1].split("\n## ")[0]
    assert sorted(re.findall(r"(?m)^\| `(\w+)` \|", section)) == sorted(vars(Dialect()))
