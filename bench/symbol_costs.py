#!/usr/bin/env python3
"""Time loading Go's API, and suggestions for 1,000 misspelt names among 500,000 symbols."""

import argparse
import random
import string
import tempfile
from pathlib import Path

from built_pages import diagnostics, write_site
from measure import Job, side_by_side
from sites import write

SYMBOLS, PACKAGES, LINKS = 500_000, 1_000, 1_000
GO = {"name": "go", "kind": "go-api", "url": "https://example.org/"}


def loading(arguments: argparse.Namespace, scratch: Path) -> None:
    bare, loaded = scratch / "bare", scratch / "loaded"
    write_site(bare, {}, "[bytes.Buffer]\n")
    write_site(loaded, GO | {"path": str(arguments.api / "go1*.txt")}, "[bytes.Buffer]\n")
    jobs = [Job([arguments.bindery, "build"], site, site / "public") for site in (bare, loaded)]
    without, with_api = (cost.seconds * 1000 for cost in side_by_side(jobs, arguments.runs))
    print(f"Go's API adds {with_api - without:.0f} ms to a build of {without:.0f} ms")


def suggestions(arguments: argparse.Namespace, scratch: Path) -> None:
    generator = random.Random(1)

    def word(length: int) -> str:
        return "".join(generator.choices(string.ascii_lowercase, k=length))

    def misspelt(name: str, slips: int) -> str:
        letters = list(name)
        for place in generator.sample(range(1, len(name)), slips):
            letters[place] = generator.choice(string.ascii_lowercase.replace(name[place], ""))
        return "".join(letters)

    packages = [word(7) for _ in range(PACKAGES)]
    symbols = [(packages[number * PACKAGES // SYMBOLS], word(12).title()) for number in range(SYMBOLS)]
    write(scratch / "go1.txt", "".join(f"pkg {package}, func {name}()\n" for package, name in symbols))
    linked = generator.sample(symbols, LINKS)
    sites = [scratch / f"slips-{slips}" for slips in range(3)]
    for slips, site in enumerate(sites):
        page = "".join(f"[{package}.{misspelt(name, slips)}]\n\n" for package, name in linked)
        write_site(site, GO | {"path": str(scratch / "go1.txt")}, page)
        if len(diagnostics(arguments.bindery, site)) != (LINKS if slips else 0):
            raise SystemExit(f"the links with {slips} slips were misjudged")
    jobs = [Job([arguments.bindery, "check", "--format", "json"], site, statuses=(0, 1)) for site in sites]
    right, *wrong = (cost.seconds * 1000 for cost in side_by_side(jobs, arguments.runs))
    print(f"{SYMBOLS} symbols and {LINKS} right links: {right:.0f} ms")
    for slips, time in enumerate(wrong, start=1):
        print(f"{slips} wrong in each link adds {time - right:.0f} ms: {(time - right) / right:.2f} of that")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bindery", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("api", type=lambda path: Path(path).resolve(), help="the folder of `go1*.txt`")
    parser.add_argument("--runs", type=int, default=9)
    with tempfile.TemporaryDirectory() as scratch:
        loading(parser.parse_args(), Path(scratch))
        suggestions(parser.parse_args(), Path(scratch))
