"""The manual's own files, which the dashboard shows with no network."""

import posixpath
import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "docs"
ADDRESS = "live/manual"
_FOR_PROGRAMMERS = ("developing", "reference")
_LINK = re.compile(r"\]\((?!https?:|#)([^)#\s]+)(#[^)]*)?\)")


@cache
def titles() -> dict[str, str]:
    """Each topic's title, with the start and the tutorials first."""
    files = [FOLDER / "index.md", *sorted(FOLDER.glob("*/*.md")), *sorted(FOLDER.glob("*.md"))]
    return {
        file.relative_to(FOLDER).with_suffix("").as_posix(): _read(file)[0]
        for file in files
        if file.stem not in _FOR_PROGRAMMERS
    } | {"index": "Where to start"}


def text_of(topic: str) -> str:
    """Without its title, and with links that lead within the dashboard."""

    def relinked(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(topic), link[1]))
        if (other := target.removesuffix(".md")) in titles():
            return f"](manual?topic={other}{link[2] or ''})"
        return f"]({ADDRESS}/{target})"

    return _LINK.sub(relinked, _read(FOLDER / f"{topic}.md")[1])


def _read(file: Path) -> tuple[str, str]:
    title, _, text = file.read_text(encoding="utf-8").partition("\n")
    return title.lstrip("# "), text
