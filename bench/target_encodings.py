#!/usr/bin/env python3
"""Measures the check of listings for an LLVM target, against the lines that a disassembler prints.

    bench/target_encodings.py BINDERY DUMP.json llvm-mc -triple=aarch64 -mattr=+sve
    bench/target_encodings.py BINDERY DUMP.json objdump -D -b binary -m aarch64 RANDOM
    bench/target_encodings.py BINDERY DUMP.json llvm-objdump -d libc.so.6

`llvm-mc` is given random words, and the word RANDOM stands for a file of random bytes. The script prints how many
right lines are refused, and how many are caught beside the bytes of the next line.
"""

import argparse
import collections
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

# A listing has at most 100 diagnostics.
LISTING = 50
BATCH = 100
EMITTED = re.compile(r"^(.*encoding: \[)(.*)(\].*)$", re.MULTILINE)
# GNU objdump puts the further bytes of a long instruction on lines of their own. Hexagon has a word after its bytes.
DUMPED = re.compile(
    r"^( *[0-9a-f]+:\s)([0-9a-f][0-9a-f ]+(?:\t[0-9a-f]{8} )?)([ {]*\t *[a-zA-Z{].*)"
    r"((?:\n *[0-9a-f]+:\t[0-9a-f ]+$)*)",
    re.MULTILINE,
)
# What a disassembler prints for bytes that are no instruction.
INVALID = re.compile(r"\(bad\)|unknown|undefined|unpredictable|illegal|invalid|\?\?\?", re.IGNORECASE)


class Line(NamedTuple):
    before: str
    word: str
    after: str


def output(command: list[str], source: str = "") -> str:
    run = subprocess.run(command, input=source, capture_output=True, text=True, errors="replace", check=False)
    return run.stdout


def emitted(assembler: list[str], count: int, size: int, generator: random.Random) -> list[Line]:
    lines: list[Line] = []
    # Some words crash `llvm-mc`, which then loses its whole batch.
    for _ in range(count // 5):
        if len(lines) >= count:
            break
        # The brackets keep a word that is no instruction from spoiling the next.
        words = (" ".join(map(hex, generator.randbytes(size))) for _ in range(BATCH))
        text = output([*assembler, "--disassemble", "--show-encoding"], "".join(f"[{it}]\n" for it in words))
        lines += map(Line._make, EMITTED.findall(text))
    return lines[:count]


def dumped(objdump: list[str], count: int, generator: random.Random) -> list[Line]:
    """Lines of each mnemonic in turn, so that the rare ones are among them."""
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(generator.randbytes(count * 16))
        text = output([file.name if word == "RANDOM" else word for word in objdump])
    by_word = {}
    for before, word, after, rest in DUMPED.findall(text):
        if not INVALID.search(after):
            whole = " ".join(re.sub(r"\w+:", "", word + rest).split())
            by_word[whole] = Line(before, whole + " ", after)
    by_mnemonic = collections.defaultdict(list)
    for line in generator.sample(list(by_word.values()), len(by_word)):
        by_mnemonic[line.after.strip("{ ").split()[0]].append(line)
    turns = sorted(turn for lines in by_mnemonic.values() for turn in enumerate(lines))[:count]
    return [line for _, line in generator.sample(turns, len(turns))]


def disassembly(command: list[str], count: int, size: int, seed: int) -> list[Line]:
    generator = random.Random(seed)
    is_dump = "objdump" in Path(command[0]).name
    return dumped(command, count, generator) if is_dump else emitted(command, count, size, generator)


def swapped(lines: list[Line]) -> list[Line]:
    pairs = zip(lines, lines[1:] + lines[:1], strict=True)
    return [own._replace(word=other.word) for own, other in pairs if own.word != other.word]


def refused(bindery: str, dump: Path, pages: dict[str, list[Line]]) -> dict[str, dict[int, str]]:
    """The message for each line that is an error, by its page and its number."""
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder)
        source = (
            f"name = 't'\nkind = 'llvm-target'\npath = '{dump.resolve()}'\nurl = 'https://example.com/'\n"
        )
        (site / "site.toml").write_text(f"[[symbols]]\n{source}")
        (site / "content").mkdir()
        for name, lines in pages.items():
            parts = (
                "\n".join(map("".join, lines[at : at + LISTING])) for at in range(0, len(lines), LISTING)
            )
            (site / "content" / name).write_text("".join(f"```text isa=t\n{part}\n```\n" for part in parts))
        command = [bindery, "check", folder, "--format", "json"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    found: dict[str, dict[int, str]] = {name: {} for name in pages}
    for diagnostic in map(json.loads, run.stdout.splitlines()):
        if diagnostic["code"] == "wrong-encoding":
            listing, line = divmod(diagnostic["line"] - 2, LISTING + 2)
            found[Path(diagnostic["file"]).name][listing * LISTING + line] = diagnostic["message"]
        elif diagnostic["severity"] == "error":
            raise SystemExit(diagnostic["message"])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--size", type=int, default=4, help="the number of random bytes in each word")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0, help="print so many mistakes of each kind")
    parser.add_argument("bindery")
    parser.add_argument("dump", type=Path)
    parser.add_argument("disassembler", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    right = disassembly(options.disassembler, options.count, options.size, options.seed)
    if not right:
        raise SystemExit("the disassembler printed no instruction")
    wrong = swapped(right)
    found = refused(options.bindery, options.dump, {"right.md": right, "wrong.md": wrong})
    mistaken, caught = found["right.md"], found["wrong.md"]
    print(f"refused {len(mistaken)} of {len(right)}, caught {len(caught) / len(wrong):.2%}")
    for at, message in list(mistaken.items())[: options.show]:
        print("  refused:", *"".join(right[at]).split(), "--", message)
    for line in [line for at, line in enumerate(wrong) if at not in caught][: options.show]:
        print("  missed:", *"".join(line).split())


if __name__ == "__main__":
    main()
