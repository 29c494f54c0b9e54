#!/usr/bin/env python3
"""Lay out the sources of a Sphinx manual from its rendering, such as Debian's `llvm-22-doc`."""

import argparse
import re
import shutil
from pathlib import Path

from sites import write

# The settings of LLVM's manual that bear on its content, with Sphinx's own theme.
CONF = """\
project = {project!r}
extensions = ["myst_parser", "sphinx.ext.todo"]
myst_heading_anchors = 6
numfig = True
show_authors = True
manpages_url = "{{page}}.html"
"""

PICTURE = re.compile(r"(?:\.\. (?:image|figure):: +|!\[[^\]]*\]\()([^\s)]+)")


def lay_out_sphinx(rendering: Path, out: Path, project: str) -> int:
    """Write the sources, their pictures and a `conf.py` under `out`, and return the number of pages."""
    sources = sorted((rendering / "_sources").rglob("*.txt"))
    for source in sources:
        page = out / source.relative_to(rendering / "_sources").with_suffix("")
        text = source.read_text(encoding="utf-8")
        write(page, text)
        for name in PICTURE.findall(text):
            kept = rendering / "_images" / Path(name).name
            place = (out / name[1:] if name.startswith("/") else page.parent / name).resolve()
            if kept.is_file() and place.is_relative_to(out.resolve()):
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(kept, place)
    write(out / "conf.py", CONF.format(project=project))
    return len(sources)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rendering", type=Path, help="the folder that holds `_sources`")
    parser.add_argument("out", type=Path)
    parser.add_argument("--project", default="LLVM")
    arguments = parser.parse_args()
    print(f"{lay_out_sphinx(arguments.rendering, arguments.out, arguments.project)} pages")


if __name__ == "__main__":
    main()
