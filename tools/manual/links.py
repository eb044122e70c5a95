"""Checks a built site: each link leads to a file and an anchor in it, and nothing is loaded from another host."""

import html
import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

REFERENCE = re.compile(r'<(a|link|script|img|form)\s[^>]*?\b(?:href|src|action)="([^"]*)"')
STYLE_FROM_AFAR = re.compile(r"""(?:url\(|@import\s)\s*['"]?((?:https?:)?//[^'")]+)""")


def faults(site: Path) -> list[str]:
    """List what is wrong."""
    pages = {str(path): path.read_text("utf-8") for path in site.resolve().rglob("*.html")}
    anchors = {path: set(re.findall(r'\sid="([^"]+)"', text)) for path, text in pages.items()}
    found = []
    for path, text in pages.items():
        for tag, address in sorted(set(REFERENCE.findall(text))):
            parts = urlsplit(html.unescape(address))
            target = os.path.normpath(os.path.join(os.path.dirname(path), unquote(parts.path))) if parts.path else path
            if parts.scheme or parts.netloc:
                problem = "" if tag == "a" else "is on another host"
            elif target not in pages and not os.path.isfile(target):
                problem = "leads to no file"
            else:
                problem = "has no such anchor" * bool(parts.fragment and parts.fragment not in anchors.get(target, ()))
            if problem:
                found.append(f"{os.path.relpath(path, site)}: {address} {problem}")
    for path in site.rglob("*.css"):
        found += [f"{path.name}: {url} is on another host" for url in STYLE_FROM_AFAR.findall(path.read_text("utf-8"))]
    return found
