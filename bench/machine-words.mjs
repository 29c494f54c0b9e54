// Random machine words of a site's instruction sets, and the lines that llvm-mc prints for them.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const RISCV =
  "m,a,f,d,q,v,h,zca,zcb,zcmop,zimop,zba,zbb,zbc,zbs,zbkb,zbkc,zbkx,zk,zks,zfa,zfh,zfbfmin,zabha,zacas,zawrs," +
  "zicbom,zicbop,zicboz,zicond,zifencei,zvbb,zvbc,zvfh,zvfbfwma,zvkg,zvkn,zvks,svinval,smctr,smrnmi,sdext";

/** Some extensions share their encodings, so no one target has them all. */
const TARGETS = {
  riscv: [
    ["riscv64", `${RISCV},zcd`],
    ["riscv32", `${RISCV},zcd,zcf`],
  ],
  loongarch: [["loongarch64", "lasx,lbt,lvz,frecipe,lam-bh,lamcas,scq"]],
};

/**
 * The line of each word, or "" for one that is invalid.
 * @param {string[]} words In hex, with all their digits.
 * @param {string[]} target
 */
function disassemble(words, [triple, features]) {
  const input = words.map((word) => `[${word.match(/../g).reverse().map((byte) => `0x${byte}`).join(" ")}]\n`).join("");
  const flags = ["--disassemble", `-triple=${triple}`, `-mattr=+${features.replaceAll(",", ",+")}`, "-M", "no-aliases"];
  const { stdout, stderr, error } = spawnSync(process.env.LLVM_MC ?? "llvm-mc-22", flags, { input, encoding: "utf8", maxBuffer: 1 << 28 });
  if (error) throw error;
  const invalid = new Set(Array.from(stderr.matchAll(/^<stdin>:(\d+):\d+: warning: invalid/gm), (line) => line[1] - 1));
  const lines = stdout.split("\n").map((line) => line.trim().replace(/\s+/g, " ")).filter((line) => /^[a-z]/.test(line));
  let next = 0;
  return words.map((_, at) => (invalid.has(at) ? "" : lines[next++]));
}

/**
 * For each instruction page under a folder, some words with random operands: those that llvm-mc takes as valid,
 * each with its line for every target that has it.
 * @param {string} folder
 * @param {keyof TARGETS} family
 * @param {number} each
 * @param {() => number} random Gives 32 random bits.
 */
export function validWords(folder, family, each, random) {
  const pages = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".html"));
  const words = pages.sort().flatMap((name) => {
    const html = fs.readFileSync(path.join(folder, name), "utf8");
    const [match, mask] = ["Match", "Mask"].map((fact) => html.match(`<dt>${fact}</dt>\\s*<dd><code>0x(\\w+)`)?.[1]);
    const word = () => (parseInt(match, 16) | (random() & ~parseInt(mask, 16))) >>> 0;
    return match ? Array.from({ length: each }, () => word().toString(16).padStart(8, "0").slice(-match.length)) : [];
  });
  const readings = TARGETS[family].map((target) => disassemble(words, target));
  return words.map((word, at) => ({ word, lines: readings.map((lines) => lines[at]).filter(Boolean) })).filter(({ lines }) => lines.length);
}
