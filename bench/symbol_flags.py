#!/usr/bin/env python3
"""Check that `help` sources accept the flags that real programs print, and catch misspelt ones."""

import argparse
import random
import re
import shlex
import shutil
import subprocess
import tempfile
import textwrap
from collections.abc import Sequence
from pathlib import Path

from built_pages import diagnostics, write_site
from sites import write

SHORTEST_MISSPELT = 7


def help_of(command: Sequence[str]) -> str:
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    return run.stdout + run.stderr


def printed_flags(text: str) -> list[str]:
    """Return the flags before each description, by a pattern that shares nothing with Bindery's reader."""
    heads = re.findall(r"^ {1,8}(-\S.*?)(?: {2}|$)", text, re.MULTILINE)
    heads = [re.sub(r"(?<=-)\[(\w+-)\]", r"\1", head) for head in heads]
    found = (
        re.findall(r"(?:^|, )(--?[A-Za-z][\w+.-]*,?(?=<)|--?[A-Za-z][\w+-]*(?:\.\w+)*)", head)
        for head in heads
    )
    return sorted({flag for flags in found for flag in flags})


def misspelt(flag: str, generator: random.Random) -> str:
    """Swap two letters that differ, past the first."""
    places = [match.start() for match in re.finditer(r"(?<=\w)([a-z])(?=(?!\1)[a-z])", flag)]
    at = generator.choice(places) if places else len(flag)
    return flag[:at] + flag[at : at + 2][::-1] + flag[at + 2 :]


def refused(bindery: str, site: Path, called: str, flags: Sequence[str]) -> set[str]:
    write(site / "content/index.md", "".join(f"```sh\n{called} {flag}\n```\n" for flag in flags))
    return {message.split("`")[-2] for message in diagnostics(bindery, site)}


def try_program(bindery: str, site: Path, command: str) -> None:
    words = shlex.split(command)
    called = " ".join([Path(words[0]).name, *words[1:]])
    text = help_of([*words, "--help"])
    write_site(site, {"name": "tool", "kind": "help", "program": called, "path": "help.txt"})
    write(site / "help.txt", text)
    flags = printed_flags(text)
    generator = random.Random(1)
    wrong = sorted(
        {misspelt(flag, generator) for flag in flags if len(flag) >= SHORTEST_MISSPELT} - set(flags)
    )
    lost, missed = refused(bindery, site, called, flags), set(wrong) - refused(bindery, site, called, wrong)
    print(f"{called}: {len(flags) - len(lost)} of {len(flags)} accepted", *sorted(lost))
    print(f"{called}: {len(wrong) - len(missed)} of {len(wrong)} misspelt ones caught", *sorted(missed))


def try_guide(bindery: str, site: Path, guide: Path, suffix: str) -> None:
    """Check the sessions and scripts in LLVM's command guide against each tool's own help."""
    sources, lines = [], 0
    for page in sorted(guide.glob("*.rst*")):
        name = page.name.split(".rst")[0]
        program = shutil.which(name + suffix)
        text = help_of([program, "--help-hidden"]) if program else ""
        if program and not printed_flags(text):
            text = help_of([program, "--help"])
        if printed_flags(text):
            write(site / f"help/{name}.txt", text)
            sources.append(f'[[symbols]]\nname = "{name}"\nkind = "help"\npath = "help/{name}.txt"\n')
        blocks = re.findall(
            r"^( *)(?!\.\. (?!code|sourcecode))\S.*::(.*)\n((?:\n|\1 +.*\n)+)", page.read_text(), re.MULTILINE
        )
        listings = [
            textwrap.dedent(body).strip()
            for _, language, body in blocks
            if language.strip() in ("console", "bash", "sh", "shell")
            or (language.strip() in ("", "none", "text") and re.search(r"^ *[$%] ", body, re.MULTILINE))
        ]
        lines += len(listings)
        write(site / f"content/{name}.md", "".join(f"````sh\n{code}\n````\n" for code in listings))
    write(site / "site.toml", "".join(sources))
    found = diagnostics(bindery, site)
    print(
        f"{len(found)} errors in {lines} listings, with the help of {len(sources)} tools",
        *found,
        sep="\n    ",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bindery", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("programs", nargs="*", help="such as ld or 'cargo build'")
    parser.add_argument("--command-guide", type=Path, help="the folder of LLVM's CommandGuide sources")
    parser.add_argument("--suffix", default="-22", help="what follows the names of LLVM's tools")
    arguments = parser.parse_args()
    for program in arguments.programs:
        with tempfile.TemporaryDirectory() as scratch:
            try_program(arguments.bindery, Path(scratch), program)
    if arguments.command_guide:
        with tempfile.TemporaryDirectory() as scratch:
            try_guide(arguments.bindery, Path(scratch), arguments.command_guide, arguments.suffix)
