"""The parts of `make docs`, which `make test` runs whole."""

import runpy

from scripts import ROOT

import mxnet as mx

links = runpy.run_path(str(ROOT / "tools" / "manual" / "links.py"))
reference = runpy.run_path(str(ROOT / "tools" / "manual" / "reference.py"))


def test_each_kind_of_broken_link_is_found(tmp_path):
    (tmp_path / "guide").mkdir()
    (tmp_path / "guide" / "page.html").write_text('<h1 id="here"></h1><a href="../index.html"></a><a href="#here"></a>')
    (tmp_path / "style.css").write_text("@import url(https://fonts.invalid/a.css);")
    good = '<a href="guide/page.html#here"></a><a href="https://elsewhere.invalid/"></a><link href="style.css?v=1">'
    bad = '<a href="guide/page.html#gone"></a><a href="lost.html"></a><script src="//cdn.invalid/a.js"></script>'
    (tmp_path / "index.html").write_text(good + bad)
    assert links["faults"](tmp_path) == [
        "index.html: guide/page.html#gone has no such anchor",
        "index.html: lost.html leads to no file",
        "index.html: //cdn.invalid/a.js is on another host",
        "style.css: https://fonts.invalid/a.css is on another host",
    ]


def test_an_entry_shows_what_help_does_and_an_alias_links_to_it():
    page = reference["Reference"]().page("mx.nd", "", {"smooth_l1": mx.nd.smooth_l1, "huber": mx.nd.smooth_l1})
    assert "smooth_l1(data=None, scalar=1.0, *, out=None" in page and "abs(x) &lt; 1" in page
    assert "<b>out</b>" in page and ">>> mx.nd.smooth_l1(" in page
    assert "See :py:obj:`mx.nd.smooth_l1`." in page
