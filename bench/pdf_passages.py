#!/usr/bin/env python3
"""Count the passages of a built site that its PDF holds, by the text that `pdftotext` finds."""

import argparse
import subprocess
import unicodedata
from pathlib import Path

import passages

# What stands between a passage's parts in the PDF, and is no part of it in the site: marks and formulas.
GAP = "\0"


class Reading(passages.Reading):
    """Passages with a gap wherever the PDF has text of its own."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = set((dict(attrs).get("class") or "").split())
        if tag == "math" or classes & {"footnote-mark", "callout"}:
            self.handle_data(GAP)
        super().handle_starttag(tag, attrs)
        # On paper the index gives page numbers, and nothing lists the pages that mention a symbol.
        if tag == "div" and classes & {"index", "mentions"}:
            self._open[-1].is_seen = False


def letters(text: str) -> str:
    """Letters and digits alone, since the two forms differ in spacing, line ends and hyphens."""
    return "".join(c for c in unicodedata.normalize("NFKC", text) if c.isalnum())


def text_of(pdf: Path) -> str:
    """The text in the order in which it is drawn, without the running heads and feet of an A4 page."""
    area = ["-x", "0", "-y", "66", "-W", "596", "-H", "712"]
    run = subprocess.run(["pdftotext", "-raw", *area, str(pdf), "-"], capture_output=True, check=True)
    return letters(run.stdout.decode())


def holds(text: str, part: str) -> bool:
    """Whether the text has a passage, whole or in two pieces: footnotes may come between two pages of it."""
    if part in text:
        return True
    found, missing = 0, len(part)
    while missing - found > 1:
        middle = (found + missing) // 2
        found, missing = (middle, missing) if part[:middle] in text else (found, middle)
    start = text.find(part[:found])
    return found >= 20 and part[found:] in text[start : start + len(part) + 4000]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf", type=Path)
    parser.add_argument(
        "pages", type=Path, nargs="+", help="the site's HTML pages, such as a book's print.html"
    )
    arguments = parser.parse_args()
    text = text_of(arguments.pdf)
    readings = (Reading(page.read_text(encoding="utf-8"), markup=False) for page in arguments.pages)
    wanted = [passage for reading in readings for passage in reading.passages if letters(passage)]
    lost = [
        passage for passage in wanted if not all(holds(text, letters(part)) for part in passage.split(GAP))
    ]
    for passage in lost:
        print("missing:", passage[:150].replace(GAP, "…").replace("\n", " "))
    print(f"{len(wanted) - len(lost)} of {len(wanted)} passages: {1 - len(lost) / len(wanted):.3%}")


if __name__ == "__main__":
    main()
