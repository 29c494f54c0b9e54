#!/usr/bin/env python3
"""Compare Bindery's ids and text with Asciidoctor's, for an AsciiDoc file or a folder of them.

Prints each difference, with `-` for Asciidoctor and `+` for Bindery, and then the totals.
Exits with 1 if there is a difference. Sources are never changed.
"""

import argparse
import difflib
import re
import subprocess
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from passages import Reading


def site_attributes(root: Path) -> list[str]:
    """The `[attributes]` of the folder's `site.toml`, as `-a` takes them."""
    config = root / "site.toml"
    table = tomllib.loads(config.read_text(encoding="utf-8")) if config.exists() else {}
    return [
        f"{name}!" if value is False else f"{name}={'' if value is True else value}"
        for name, value in table.get("attributes", {}).items()
    ]


def built_page(name: Path, out: Path) -> Path | None:
    """The page that holds all of a source, which for a book is its print page. An include has none."""
    stem = name.with_name("index") if name.stem.lower() == "readme" else name.with_suffix("")
    candidates = (out / stem / "print.html", out / f"{stem}.html")
    return next((page for page in candidates if page.exists()), None)


def read_ours(page: Path, markup: bool) -> Reading:
    html = page.read_text(encoding="utf-8")
    # The title is the theme's business in Asciidoctor.
    return Reading(re.sub(r"(<main.*?)<h1.*?</h1>", r"\1", html, count=1, flags=re.DOTALL), markup)


def read_theirs(page: Path, markup: bool) -> Reading:
    html = page.read_text(encoding="utf-8").replace('<div id="footnotes">', '<div class="footnotes">')
    html = re.sub(r'class="footnote" id="_footnotedef_\d+"', "", html)
    # Without icons, the comment sign before a callout stays in the listing.
    html = re.sub(r'(?:(?://|#|--|;;) ?|&lt;!--)(<b class="conum">.*?</b>)(?:--&gt;)?', r"\1", html)
    return Reading(f"<main>{html}</main>", markup)


def compare(name: Path, theirs: Reading, ours: Reading) -> Counter[str]:
    lost = sorted(theirs.ids - ours.ids)
    lines = [f"- id {lost_id}" for lost_id in lost]
    counts = Counter(ids=len(theirs.ids), same_ids=len(theirs.ids) - len(lost), passages=len(theirs.passages))
    for kind, start, end, our_start, our_end in difflib.SequenceMatcher(
        None, theirs.passages, ours.passages
    ).get_opcodes():
        if kind == "equal":
            counts["same_passages"] += end - start
        else:
            lines += [f"- {passage!r}" for passage in theirs.passages[start:end]]
            lines += [f"+ {passage!r}" for passage in ours.passages[our_start:our_end]]
    if lines:
        print(f"== {name}", *lines, sep="\n")
    counts.update(documents=1, same_documents=not lines)
    return counts


def run(arguments: argparse.Namespace, scratch: Path) -> Counter[str]:
    path: Path = arguments.path.resolve()
    root = arguments.root.resolve() if arguments.root else path if path.is_dir() else path.parent
    content = root / "content" if (root / "content").is_dir() else root
    flags = [f"-a{attribute}" for attribute in arguments.attribute]
    command = [arguments.bindery, "build", root, "--out", scratch / "ours", *flags]
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    if built.returncode not in (0, 1):
        raise SystemExit(built.stderr)

    sources = [path] if path.is_file() else sorted(path.rglob("*.adoc"))
    names = [source.relative_to(content) for source in sources if source.is_relative_to(content)]
    pages = {name: page for name in names if (page := built_page(name, scratch / "ours"))}
    if not pages:
        raise SystemExit(f"no AsciiDoc page was built from {path}")
    flags += [f"-a{attribute}" for attribute in site_attributes(root)]
    flags += [f"-r{library}" for library in arguments.require]
    # These change only how Asciidoctor dresses a page, but would show up as text.
    flags += ["-atoc!", "-aicons!", "-asource-highlighter!", "-ashowtitle!"]
    command = ["asciidoctor", "--quiet", "--embedded", "-R", content, "-D", scratch / "theirs", *flags]
    subprocess.run([*command, *(content / name for name in pages)], check=True)

    totals: Counter[str] = Counter()
    for name, page in pages.items():
        theirs = read_theirs(scratch / "theirs" / name.with_suffix(".html"), arguments.markup)
        totals += compare(name, theirs, read_ours(page, arguments.markup))
    return totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="an AsciiDoc file, or a folder")
    parser.add_argument("--root", type=Path, help="the site that holds it, if that is not its own folder")
    parser.add_argument("--bindery", default=Path(__file__).parent / "../target/release/bindery")
    parser.add_argument("--markup", action="store_true", help="also compare emphasis, links and nesting")
    parser.add_argument("-a", "--attribute", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument(
        "-r", "--require", action="append", default=[], metavar="LIBRARY", help="an Asciidoctor extension"
    )
    with tempfile.TemporaryDirectory() as scratch:
        totals = run(parser.parse_args(), Path(scratch))
    for what in ("documents", "ids", "passages"):
        print(f"{totals[f'same_{what}']} of {totals[what]} {what} agree")
    return int(totals["same_documents"] < totals["documents"])


if __name__ == "__main__":
    raise SystemExit(main())
