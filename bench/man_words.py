#!/usr/bin/env python3
"""Compare the words of two folders of man pages, such as Bindery's and Asciidoctor's, as `mandoc` shows them."""

import argparse
import difflib
import re
import subprocess
from pathlib import Path


def words(page: Path) -> list[str]:
    """Without the header and footer, whose date Asciidoctor takes from the clock."""
    command = ["mandoc", "-Tutf8", "-Owidth=1000", page.name]
    text = subprocess.run(command, cwd=page.parent, capture_output=True, check=False).stdout.decode()
    lines = re.sub(".\b", "", text).strip().splitlines()
    return re.findall(r"\w+", "\n".join(lines[1:-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ours", type=Path)
    parser.add_argument("theirs", type=Path)
    arguments = parser.parse_args()
    pages = sorted(arguments.theirs.iterdir())
    same = matched = total = 0
    for page in pages:
        ours, theirs = words(arguments.ours / page.name), words(page)
        same += ours == theirs
        total += len(theirs)
        for kind, start, end, first, last in difflib.SequenceMatcher(None, ours, theirs, False).get_opcodes():
            if kind == "equal":
                matched += end - start
            else:
                print(f"{page.name}: {ours[start:end][:8]} for {theirs[first:last][:8]}")
    print(f"{same} of {len(pages)} pages have the same words; {matched} of {total} words match")


if __name__ == "__main__":
    main()
