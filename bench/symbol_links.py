#!/usr/bin/env python3
"""Link to names from a symbol source, and look for each page and anchor in the source's own HTML."""

import argparse
import html
import json
import random
import re
import subprocess
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from built_pages import read_page, write_site

BASE = "https://example.org/"
END = "https://example.com/end"


def sphinx_names(inventory: Path) -> Iterator[str]:
    text = zlib.decompress(inventory.read_bytes().split(b"\n", 4)[4]).decode()
    for name, role in re.findall(r"^(.+?) [^\s:]+:(\S+) -?\d+ ", text, re.MULTILINE):
        yield f"{role}:{name}"


def doxygen_names(tag_file: Path) -> Iterator[str]:
    for compound in ElementTree.parse(tag_file).getroot():
        if compound.get("kind") in ("class", "struct", "union", "namespace", "concept"):
            name = compound.findtext("name", "")
            yield name
            yield from (f"{name}::{member.findtext('name')}" for member in compound.iter("member"))


def javadoc_names(folder: Path) -> Iterator[str]:
    for of in ("package", "type", "member"):
        text = (folder / f"{of}-search-index.js").read_text(encoding="utf-8")
        for item in json.loads(text[text.index("[") : text.rindex("]") + 1]):
            if of == "member" or "u" not in item:
                yield ".".join(item[key] for key in "pcl" if key in item)


def ctags_names(tags: Path) -> Iterator[str]:
    for tag in map(json.loads, tags.read_text(encoding="utf-8").splitlines()):
        name = "::".join(tag[key] for key in ("scope", "name") if key in tag)
        # A namespace is opened in many files, and is one symbol.
        if tag["_type"] == "tag" and tag["kind"] != "namespace" and "__anon" not in name:
            yield f"{tag['path']}:{name}"


NAMES = {"sphinx": sphinx_names, "doxygen": doxygen_names, "javadoc": javadoc_names, "ctags": ctags_names}


@cache
def text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


@cache
def anchors(file: Path) -> set[str]:
    return {html.unescape(anchor) for anchor in re.findall(r' (?:id|name)="([^"]*)"', text_of(file))}


def verdict(arguments: argparse.Namespace, name: str, url: str) -> str:
    if not url.startswith(BASE):
        return "unresolved"
    page, _, anchor = url.removeprefix(BASE).partition("#")
    file = arguments.pages / unquote(page)
    if not file.is_file():
        return "no such page"
    if arguments.kind == "ctags":
        # A source browser has an anchor for each line, so the name must be on that one.
        is_there = re.findall(r"\w+", name)[-1] in text_of(file).split("\n")[int(anchor[1:]) - 1]
    else:
        is_there = not anchor or unquote(anchor) in anchors(file)
    return "found" if is_there else "no such anchor"


def compare(arguments: argparse.Namespace, site: Path) -> None:
    names = sorted(set(NAMES[arguments.kind](arguments.path)))
    names = random.Random(1).sample(names, min(len(names), arguments.most))
    escaped = (re.sub(r"([<>\\&])", r"\\\1", name) for name in names)
    # A name that fails is shown without a link, so each is followed by one that ends it.
    page = "".join(f"[x](<sym:{name}>) [end]({END})\n\n" for name in escaped)
    write_site(site, {"name": "it", "kind": arguments.kind, "path": arguments.path, "url": BASE}, page)
    subprocess.run([arguments.bindery, "build"], cwd=site, capture_output=True, check=False)
    urls = "".join(read_page(site / "public/index.html").links).replace(END, "\n").splitlines()
    counts: Counter[str] = Counter()
    for name, url in zip(names, urls, strict=True):
        result = verdict(arguments, name, url)
        counts[result] += 1
        if result != "found":
            print(f"{result}: {name} {url}")
    print(f"{len(names)} names:", ", ".join(f"{count} {result}" for result, count in counts.most_common()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bindery", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("kind", choices=NAMES)
    parser.add_argument("path", type=lambda path: Path(path).resolve(), help="the symbol source")
    parser.add_argument("pages", type=Path, help="the folder of its HTML, or for ctags its source tree")
    parser.add_argument("--most", type=int, default=100_000, help="how many names to sample")
    with tempfile.TemporaryDirectory() as scratch:
        compare(parser.parse_args(), Path(scratch))
