// From a machine word to its line of assembly, by the table that `crates/emit/src/search/instructions.rs` describes.
/* exported machineWordOf, decodeWord */

/** Stands for the instruction's name in a line or a URL of the table. */
const INSTRUCTION_NAME = "\0";

/**
 * @typedef {object} MachineWord
 * @property {number} value
 * @property {number} bits
 * @property {boolean} isDoubtful It may as well be an ordinary number, such as a year.
 */
/** @typedef {{runs: [low: number, width: number, shift: number][], isSigned: boolean, bias: number, names: string}} Operand */
/**
 * @typedef {object} Format
 * @property {number} bits
 * @property {number} mask
 * @property {[mask: number, otherMask: number] | null} tied
 * @property {[mask: number, value: number] | null} except
 * @property {boolean} isAlias
 * @property {(string | Operand)[]} line
 * @property {[width: number, label: string][]} fields
 */
/**
 * @typedef {object} InstructionSet
 * @property {string} source
 * @property {Record<string, Record<number, string>>} names
 * @property {Format[]} formats
 * @property {[extension: string, url: string][]} places
 * @property {[value: number, name: string, format: number, place: number][]} instructions
 */
/**
 * @typedef {object} Decoded
 * @property {string} word In hex, with all its digits.
 * @property {string} line
 * @property {boolean} isAlias
 * @property {string} url
 * @property {string} place
 * @property {{label: string, high: number, low: number, digits: string}[]} fields From the highest bit.
 */

/**
 * The word that a query spells: as a number in hex or binary, or as bytes in the order of memory.
 * @param {string} query
 * @returns {MachineWord | undefined}
 */
function machineWordOf(query) {
  const text = query.trim().toLowerCase().replace(/^\[\s*(.*?)\s*\]$/, "$1");
  const bytes = text.split(/[\s,]+/).map((byte) => byte.replace(/^0x/, ""));
  if ([2, 4].includes(bytes.length) && bytes.every((byte) => /^[0-9a-f]{2}$/.test(byte))) {
    return { value: parseInt(bytes.toReversed().join(""), 16), bits: 8 * bytes.length, isDoubtful: bytes.length === 2 };
  }
  const number = text.replaceAll("_", "");
  const binary = number.match(/^(?:0b)?([01]{16}|[01]{32})$/)?.[1];
  if (binary) return { value: parseInt(binary, 2), bits: binary.length, isDoubtful: false };
  // Without `0x`, only a word with all its digits is one. `face` is not.
  const hex = number.match(/^0x([0-9a-f]{4,8})$/)?.[1] ?? number.match(/^(?:[0-9a-f]{8}|(?=.*\d)[0-9a-f]{4})$/)?.[0];
  if (!hex) return undefined;
  return { value: parseInt(hex, 16), bits: hex.length > 4 ? 32 : 16, isDoubtful: number.length === 4 };
}

/** @type {(word: number, mask: number) => number} */
const fieldUnder = (word, mask) => (word & mask) >>> (31 - Math.clz32(mask & -mask));

/** @param {number} mask */
const countOnes = (mask) => mask.toString(2).replaceAll("0", "").length;

/**
 * @param {Operand} operand
 * @param {number} word
 * @param {InstructionSet} set
 */
function writeOperand({ runs, isSigned, bias, names }, word, set) {
  let number = 0;
  let limit = 1;
  for (const [low, width, shift] of runs) {
    number += ((word >>> low) % 2 ** width) * 2 ** shift;
    limit = Math.max(limit, 2 ** (shift + width));
  }
  number += bias - (isSigned && 2 * number >= limit ? limit : 0);
  return set.names[names]?.[number] ?? String(number);
}

/**
 * The readings of a word in one instruction set: the instructions, the closest first, and then their aliases.
 * @param {InstructionSet} set
 * @param {number} word
 * @param {number} bits
 * @returns {Decoded[]}
 */
function decodeIn(set, word, bits) {
  const fitting = set.instructions.flatMap(([value, name, formatNumber, place]) => {
    const format = set.formats[formatNumber];
    const { mask, tied, except } = format;
    if (format.bits !== bits || (word & mask) >>> 0 !== value) return [];
    if (tied && fieldUnder(word, tied[0]) !== fieldUnder(word, tied[1])) return [];
    return except && fieldUnder(word, except[0]) === except[1] ? [] : [{ name, format, place }];
  });
  fitting.sort((a, b) => +a.format.isAlias - +b.format.isAlias || countOnes(b.format.mask) - countOnes(a.format.mask));
  const digits = word.toString(2).padStart(bits, "0");
  return fitting.map(({ name, format, place }) => {
    const [extension, url] = set.places[place];
    const parts = format.line.map((part) => (typeof part === "string" ? part : writeOperand(part, word, set)));
    let next = 0;
    const fields = format.fields.map(([width, label]) => {
      const low = next;
      next += width;
      return { label, high: next - 1, low, digits: digits.slice(bits - next, bits - low) };
    });
    return {
      word: `0x${word.toString(16).padStart(bits / 4, "0")}`,
      line: parts.join("").replace(INSTRUCTION_NAME, () => name),
      isAlias: format.isAlias,
      url: url.replace(INSTRUCTION_NAME, () => name),
      place: `${set.source} › ${extension}`,
      fields: fields.reverse(),
    };
  });
}

/**
 * Every reading of a word, set by set.
 * @param {InstructionSet[]} sets
 * @param {MachineWord} word
 */
function decodeWord(sets, { value, bits, isDoubtful }) {
  const readings = sets.flatMap((set) => {
    const found = decodeIn(set, value, bits);
    // `0x8513` may be a long word without its leading zeros.
    return found.length || isDoubtful ? found : decodeIn(set, value, 32);
  });
  return readings.filter((reading, at) => at === readings.findIndex(({ line }) => line === reading.line));
}
