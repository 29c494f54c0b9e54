"""Building a small site, and reading its pages back as a reader sees them."""

import json
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from sites import write


def write_site(site: Path, source: Mapping[str, object], page: str = "# Home\n") -> None:
    """Write a site of one page and one `[[symbols]]` table, or none if `source` is empty."""
    keys = "".join(f"{key} = {json.dumps(value, default=str)}\n" for key, value in source.items())
    write(site / "site.toml", f"[[symbols]]\n{keys}" if keys else "")
    write(site / "content/index.md", page)


def diagnostics(bindery: str, site: Path) -> list[str]:
    """Return the message of each diagnostic that `check` finds."""
    run = subprocess.run([bindery, "check", "--format", "json"], cwd=site, capture_output=True, check=False)
    if run.returncode not in (0, 1):
        raise SystemExit(run.stderr.decode())
    return [json.loads(line)["message"] for line in run.stdout.splitlines()]


@dataclass
class Page:
    title: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    # The rows of each table, by the heading above it.
    tables: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)


class PageReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.page = Page()
        self.text = self.heading = self.label = ""
        self.columns: list[str] = []
        self.cells: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag in ("h1", "h2", "dt", "dd", "th", "td"):
            self.text = ""
        elif tag == "br":
            self.text += "\n"
        elif tag == "table":
            self.columns = []
        elif tag == "a" and attributes.get("class") != "permalink":
            self.page.links.append(attributes.get("href") or "")

    def handle_data(self, data: str) -> None:
        self.text += data

    def handle_endtag(self, tag: str) -> None:
        match tag:
            case "h1":
                self.page.title = self.text
            case "h2":
                self.heading = self.text
            case "dt":
                self.label = self.text
            case "dd":
                self.page.facts[self.label] = self.text
            case "th":
                self.columns.append(self.text)
            case "td":
                self.cells.append(self.text)
            case "tr" if self.cells:
                self.page.tables.setdefault(self.heading, []).append(dict(zip(self.columns, self.cells)))
                self.cells = []


def read_page(path: Path) -> Page:
    html = path.read_text(encoding="utf-8")
    reader = PageReader()
    reader.feed(html[html.index("<main") : html.index("</main>")])
    return reader.page
