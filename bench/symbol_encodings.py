#!/usr/bin/env python3
"""Make machine words from the built instruction pages, and have llvm-mc disassemble them."""

import argparse
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from built_pages import Page, diagnostics, read_page, write_site

WORDS_EACH = 16
RISCV = (
    "m,a,f,d,q,v,h,zca,zcb,zcmop,zimop,zba,zbb,zbc,zbs,zbkb,zbkc,zbkx,zk,zks,zfa,zfh,zfbfmin,zabha,zacas,"
    "zalasr,zawrs,zicbom,zicbop,zicboz,zicond,zifencei,zihintntl,zihintpause,zvbb,zvbc,zvfh,zvfbfwma,zvkg,"
    "zvkn,zvks,svinval,smctr,smrnmi,sdext,experimental-zicfilp,experimental-zicfiss"
)
# Some extensions share their encodings, so no one target has them all.
TARGETS = {
    "riscv-opcodes": [
        ("riscv64", f"{RISCV},zcd"),
        ("riscv32", f"{RISCV},zcd,zcf"),
        ("riscv32", f"{RISCV},zcmp,zcmt,zilsd,zclsd"),
    ],
    "loongarch-opcodes": [("loongarch64", "lasx,lbt,lvz,frecipe,lam-bh,lamcas,scq")],
}
# Operands that are printed as names, or as a number that depends on another operand.
NOT_NUMBERS = {"csr", "pred", "succ", "vtypei", "rlist", "spimm", "sreg1", "sreg2", "constant"}


@dataclass
class Word:
    value: int
    size: int
    operands: dict[str, int]

    def little_endian(self) -> list[str]:
        return [f"0x{byte:02x}" for byte in self.value.to_bytes(self.size, "little")]


def bit_numbers(ranges: str) -> list[int]:
    """Return the bits of `12|10:5`, highest first."""
    ends = [[int(end) for end in part.split(":")] for part in ranges.split("|")]
    return [bit for part in ends for bit in range(part[0], part[-1] - 1, -1)]


def as_written(label: str, value: int, top: int, note: str, mnemonic: str) -> int:
    """Return the number that an assembler shows for an operand whose highest bit is `top`."""
    if note.startswith("signed") or label in ("imm", "nzimm"):
        value -= (value >> top) << (top + 1)
    if mnemonic in ("lui", "auipc", "c.lui") and label != "rd":
        return value >> 12 & 0xFFFFF
    if change := re.search(r"(shifted left by|plus) (\d+)", note):
        return value + int(change[2]) if change[1] == "plus" else value << int(change[2])
    return value + 8 if label.endswith("′") else value


def make_word(page: Page, generator: random.Random | None) -> Word:
    """Fill the operand fields at random, or else with zeros, which suit reserved and aligned ones."""
    word = int(page.facts["Match"], 16)
    values: dict[str, int] = defaultdict(int)
    tops: dict[str, int] = defaultdict(int)
    notes = {}
    drawn: dict[str, int] = {}
    for row in page.tables.get("Operand fields", []):
        places = bit_numbers(row["Bits"])
        label, _, parts = row["Field"].rstrip("]").partition("[")
        number = drawn.setdefault(row["Field"], generator.getrandbits(len(places)) if generator else 0)
        word |= number << places[-1]
        label = label.split("/")[0]
        for index, bit in enumerate(reversed(bit_numbers(parts or f"{len(places) - 1}:0"))):
            values[label] |= (number >> index & 1) << bit
            tops[label] = max(tops[label], bit)
        notes[label] = row.get("Notes", "")
    operands = {name: as_written(name, values[name], tops[name], notes[name], page.title) for name in values}
    return Word(word, len(page.facts["Match"]) // 2 - 1, operands)


def llvm_mc(command: Sequence[str], lines: Sequence[str]) -> tuple[list[str], dict[int, str]]:
    """Return the instructions printed, and the complaint about each line, counted from 0."""
    run = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=False)
    complaints = re.findall(r"^<stdin>:(\d+):\d+: \w+: (.*)", run.stderr, re.MULTILINE)
    printed = [line.strip() for line in run.stdout.splitlines() if not line.strip().startswith(".")]
    return printed, {int(line) - 1: message for line, message in complaints}


def disassemble(command: Sequence[str], words: Sequence[Word]) -> list[str]:
    """Return the text of each word, empty if it is invalid."""
    lines = [f"[{' '.join(word.little_endian())}]" for word in words]
    printed, complaints = llvm_mc([*command, "--disassemble"], lines)
    valid = [line for line in range(len(words)) if "invalid" not in complaints.get(line, "")]
    texts = dict(zip(valid, printed, strict=True))
    return [texts.get(line, "") for line in range(len(words))]


def mnemonic(text: str) -> str:
    """Return the mnemonic without the ordering and the count of segments, which the tables make operands."""
    return re.sub(r"\.(aq|rl|aqrl)$|seg\d", "", text.split()[0]) if text else ""


def operands_agree(page: Page, word: Word, text: str) -> bool:
    syntax = re.sub(r"\[.*?\]", "", page.facts["Syntax"])
    ours, theirs = (re.findall(r"[^\s,()]+", line)[1:] for line in (syntax, text))
    if NOT_NUMBERS & set(ours):
        return True
    if page.facts["Syntax"].endswith("]"):
        # The optional operand: a mask, a rounding mode or a hint.
        theirs = theirs[: len(ours)]
    expected = [word.operands.get(operand, {"sp": 2, "v0": 0}.get(operand)) for operand in ours]
    numbers = [re.search(r"-?\d+", operand) for operand in theirs]
    return expected == [int(number[0]) if number else None for number in numbers]


def verdict(page: Page, samples: Sequence[tuple[Word, str, str]], is_known: bool) -> tuple[str, str]:
    """Judge the words of one page, each with its text as printed without and with aliases."""
    name, base = mnemonic(page.title), page.facts.get("Pseudo-instruction for")
    own = [(word, plain) for word, plain, _ in samples if mnemonic(plain) == name]
    for word, plain in own:
        if not base and not operands_agree(page, word, plain):
            return "other operands", f"{page.facts['Syntax']} with {word.operands} is {plain}"
    if own or any(mnemonic(aliased) == name for _, _, aliased in samples):
        return "agree", ""
    printed = {mnemonic(plain) for _, plain, _ in samples if plain}
    if base in printed:
        return "agree", ""
    detail = f"{page.title} ({', '.join(sorted(printed)) or 'invalid'})"
    return "another mnemonic" if is_known else "unknown to llvm-mc", detail


def with_other_operand(line: str, generator: random.Random) -> str | None:
    """Return the line with one register or number changed to its neighbour, if it has any."""
    _, _, _, *operands = line.split("#")[0].split(maxsplit=3)
    text = "".join(operands)
    places = list(re.finditer(r"\b(?:zero|ra|sp|gp|tp|fp)\b|\d+(?![\d.])", text))
    if not places:
        return None
    place = generator.choice(places)
    other = str(int(place[0]) ^ 1) if place[0].isdigit() else "t2"
    start = line.rindex(text)
    return line[: start + place.start()] + other + line[start + place.end() :]


def listings(lines: Iterable[str]) -> str:
    return "".join(f"```text isa=isa\n{line}\n```\n" for line in lines)


def compare(arguments: argparse.Namespace, site: Path) -> None:
    source = {"name": "isa", "kind": arguments.kind, "path": arguments.tables.resolve(), "pages": "isa"}
    write_site(site, source)
    subprocess.run([arguments.bindery, "build"], cwd=site, check=True)
    pages = [read_page(path) for path in sorted(site.glob("public/isa/*/*.html"))]
    pages = [page for page in pages if "Match" in page.facts]
    generator = random.Random(1)
    words = [make_word(page, generator if nth else None) for page in pages for nth in range(WORDS_EACH)]
    samples: list[list[tuple[Word, str, str]]] = [[] for _ in pages]
    known: set[int] = set()
    for triple, features in TARGETS[arguments.kind]:
        command = [arguments.llvm_mc, f"-triple={triple}", "-mattr=+" + features.replace(",", ",+")]
        plain = disassemble([*command, "-M", "no-aliases", "-M", "numeric"], words)
        for number, sample in enumerate(zip(words, plain, disassemble(command, words))):
            samples[number // WORDS_EACH].append(sample)
        _, complaints = llvm_mc(command, [page.title for page in pages])
        known |= {line for line in range(len(pages)) if "unrecognized" not in complaints.get(line, "")}

    results = defaultdict(list)
    for number, page in enumerate(pages):
        result, detail = verdict(page, samples[number], number in known)
        kind = "pseudo-instructions" if "Pseudo-instruction for" in page.facts else "instructions"
        results[kind, result].append(detail)
    for (kind, result), details in sorted(results.items()):
        print(f"{len(details)} {kind}: {result}", *filter(None, details), sep="\n    ")

    lines = {
        f"0: {word.value:0{word.size * 2}x} {text}"
        for of_page in samples
        for word, *texts in of_page
        for text in filter(None, texts)
    }
    write_site(site, source, listings(sorted(lines)))
    refused = diagnostics(arguments.bindery, site)
    print(f"{len(refused)} of llvm-mc's {len(lines)} lines fail the `isa=` check", *refused, sep="\n    ")
    changed = [other for line in sorted(lines) if (other := with_other_operand(line, generator))]
    write_site(site, source, listings(changed))
    print(
        f"{len(diagnostics(arguments.bindery, site))} of {len(changed)} fail it once one operand is changed"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bindery", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("kind", choices=TARGETS)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--llvm-mc", default="llvm-mc-22")
    with tempfile.TemporaryDirectory() as scratch:
        compare(parser.parse_args(), Path(scratch))
