#!/usr/bin/env python3
"""Compare the built op pages of `.td` files with what `mlir-tblgen -gen-op-doc` writes for them."""

import argparse
import html
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from built_pages import read_page, write_site

TABLES = ("Operands", "Attributes", "Results")
# The name and description in each row of each table.
Op = dict[str, list[tuple[str, str]]]


def row(name: str, description: str) -> tuple[str, str]:
    return name.strip("`«»"), " ".join(description.split())


def their_ops(arguments: argparse.Namespace, file: Path) -> dict[str, Op]:
    command = [arguments.mlir_tblgen, "-gen-op-doc", "-I", arguments.include, "-I", file.parent, file]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    parts = re.split(r"^### `(\S+)` \(.+\)$", text, flags=re.MULTILINE)
    ops = {}
    for name, body in zip(parts[1::2], parts[2::2]):
        sections = dict(re.findall(r"^#### (\w+):\n(.*?)(?=^#|\Z)", body, re.MULTILINE | re.DOTALL))
        op: Op = {}
        for table in TABLES:
            section = sections.get(table, "")
            if table == "Attributes":
                cells = (
                    r"<tr><td><code>(\w*)</code></td><td>.*?</td><td>(?:<details><summary>)?(.*?)</(?:td|sum)"
                )
                found = [(key, html.unescape(value)) for key, value in re.findall(cells, section, re.DOTALL)]
            else:
                found = re.findall(r"^\| (`\w+`|&laquo;unnamed&raquo;) \| (.*?) ?\|$", section, re.MULTILINE)
            op[table] = [row(html.unescape(key), value) for key, value in found]
        ops[name] = op
    return ops


def our_ops(arguments: argparse.Namespace, site: Path) -> dict[str, Op]:
    source = {"name": "ops", "kind": "tablegen", "pages": "ops"}
    write_site(site, source | {"path": arguments.files, "include": [arguments.include]})
    subprocess.run([arguments.bindery, "build"], cwd=site, check=True)
    pages = [read_page(path) for path in site.glob("public/ops/*/*.html")]
    listed = {row["Name"].split()[0] for page in pages for row in page.tables.get("Operations", [])}
    return {
        page.title: {
            # A name may be followed by a badge, and a description by a remark or the cases.
            table: [
                row(cells["Name"].split()[0], cells.get("Description", "").split("\n")[0])
                for cells in page.tables.get(table, [])
                if "Name" in cells
            ]
            for table in TABLES
        }
        for page in pages
        if page.title in listed
    }


def compare(arguments: argparse.Namespace, site: Path) -> None:
    ours = our_ops(arguments, site)
    theirs = {name: op for file in arguments.files for name, op in their_ops(arguments, file).items()}
    counts: Counter[str] = Counter()
    for name in sorted(ours.keys() ^ theirs.keys()):
        print(f"{name}: only in {'Bindery' if name in ours else 'mlir-tblgen'}")
        counts["ops on one side"] += 1
    for name in sorted(ours.keys() & theirs.keys()):
        counts["ops"] += 1
        for table in TABLES:
            our_rows, their_rows = ours[name][table], theirs[name][table]
            counts[table.lower()] += len(their_rows)
            if our_rows != their_rows:
                same_names = [row[0] for row in our_rows] == [row[0] for row in their_rows]
                counts["tables with other " + ("descriptions" if same_names else "names")] += 1
                print(f"{name}, {table}:\n    {our_rows}\n    {their_rows}")
    print(", ".join(f"{count} {what}" for what, count in counts.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bindery", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("include", type=lambda path: Path(path).resolve())
    parser.add_argument("files", type=lambda path: Path(path).resolve(), nargs="+")
    parser.add_argument("--mlir-tblgen", default="mlir-tblgen-22")
    with tempfile.TemporaryDirectory() as scratch:
        compare(parser.parse_args(), Path(scratch))
