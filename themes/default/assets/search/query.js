// From a query to the entries that answer it, best first.
/* global JOINT, STARTS_UNSPACED, compoundNumbersOf, eachPosting, fold, isAnotherNumber, isOneTypoApart, stem, tokensOf, wordsOf */
/* exported answer */

/** Left out of a query that has other words, for their lists are long and tell little. */
const STOP_WORDS = new Set("a an and are as at be by do does for from how i in is it of on or that the this to what with".split(" "));
const MOST_WORDS = 8;
/** From this weight on, a name is that of a term, a heading or a symbol. See `crates/emit/src/search/names.rs`. */
const CERTAIN_WEIGHT = 35;
const NEARLY_AS_GOOD = 0.75;
/** A word with a digit is never corrected or left out, since a number that is nearly right is wrong. */
const DIGIT = /\p{N}/u;
/** What a match is worth beside one of the very word. */
const WORTH = { otherForm: 0.85, prefix: 0.6, part: 0.25 };

/**
 * @typedef {object} Answer
 * @property {number[]} entries Best first.
 * @property {number} definitions How many of the first entries have the query as their name.
 * @property {Set<string>} words The words of the index that matched.
 * @property {string} phrase The tokens of the query in lower case, with typos mended.
 * @property {boolean} isMended
 * @property {boolean} isPartial No entry has all of the words.
 */
/** @typedef {[key: string, postings: string, worth: number]} Match */

/**
 * The words of the index that one of the query stands for.
 * @param {SearchIndex} index
 * @param {string} word
 * @param {boolean} isOpen It may be only the start of a word.
 * @returns {Promise<Match[]>}
 */
async function matchesOf(index, word, isOpen) {
  const root = stem(word);
  const isPrefix = STARTS_UNSPACED.test(word) || (isOpen && word.length > 1);
  const rows = await index.rows("w", root, word);
  /** @param {string} key */
  const worth = (key) => {
    if (key === word) return 1;
    if (key.includes("\t") || isAnotherNumber(key, word)) return 0;
    if (stem(key) === root && word.length > 2) return WORTH.otherForm;
    return isPrefix && key.startsWith(word) ? WORTH.prefix * (0.7 + (0.3 * word.length) / key.length) : 0;
  };
  return rows.map(([key, postings]) => /** @type {Match} */ ([key, postings, worth(key)])).filter((match) => match[2]);
}

/**
 * The words one typo away from a token that the index lacks, likeliest first.
 * @param {SearchIndex} index
 * @param {string} token In lower case.
 */
async function mend(index, token) {
  const isKnown = async (/** @type {string} */ word) => (await matchesOf(index, word, true)).length > 0;
  if (token.length < 4 || DIGIT.test(token) || STARTS_UNSPACED.test(token) || (await isKnown(token))) return [];
  // `slog.Logger` is no typo where a text has `slog` and `Logger`.
  const isWord = async (/** @type {string} */ word) => word.length > 1 && (await index.rows("w", word))[0]?.[0] === word;
  if (JOINT.test(token) && (await Promise.all(wordsOf(token).map(isWord))).every(Boolean)) return [];
  /** @param {string} word */
  const reverse = (word) => [...word].reverse().join("");
  // One typo leaves one half of the word whole.
  const half = (token.length - 1) >> 1;
  const backwards = reverse(token);
  const [ahead, behind] = await Promise.all([
    index.rows("w", token.slice(0, half), token),
    index.rows("r", backwards.slice(0, half), backwards),
  ]);
  const words = new Set([...ahead.map(([key]) => key), ...behind.map(([key]) => reverse(key))]);
  const near = [...words].filter((word) => !word.includes("\t") && !DIGIT.test(word) && isOneTypoApart(word, token));
  const letters = (/** @type {string} */ word) => [...word].sort().join("");
  const rated = near.slice(0, MOST_WORDS).map(async (word) => {
    const rows = await index.rows("w", word);
    const uses = rows.find(([key]) => key === word)?.[1].length ?? 1;
    const isName = rows.some(([key]) => key.startsWith(`${word}\t`));
    // Swapping or dropping a letter can go wrong in fewer ways than striking a wrong one, so each way is likelier.
    const isLikely = word.length > token.length || letters(word) === letters(token);
    return { word, rating: Math.log(uses) + (isName ? 4 : 0) + (isLikely ? 4 : 0) };
  });
  return (await Promise.all(rated)).sort((a, b) => b.rating - a.rating).map(({ word }) => word);
}

/**
 * How well a name's spelling agrees with the query's, so that `-O` and `-o` each find their own.
 * @param {string} name
 * @param {string} query
 */
function agreement(name, query) {
  if (name === query) return 1;
  /** @param {string} text */
  const sigil = (text) => text.match(/^[-._%@$#!]*/)?.[0];
  if (sigil(name) !== sigil(query)) return 0.55;
  return sigil(query) && fold(name) === fold(query) ? 0.58 : 0.9;
}

/**
 * The entries that define one name, with their weights. A book defines a thing once and later amends it, so of the
 * guesses that are nearly as good as the best, the first wins.
 * @param {string} postings
 */
function definitionsIn(postings) {
  /** @type {[entry: number, weight: number][]} */
  const definitions = [];
  eachPosting(postings, (entry, weight) => definitions.push([entry, weight]));
  const guesses = definitions.filter(([, weight]) => weight < CERTAIN_WEIGHT);
  const best = guesses.reduce((most, [, weight]) => Math.max(most, weight), 0);
  const first = guesses.find(([, weight]) => weight >= NEARLY_AS_GOOD * best);
  if (first && guesses.length > 1) first[1] = best + 0.9;
  return definitions;
}

/**
 * What each entry gains by defining a name that is the phrase, or starts with it.
 * @param {SearchIndex} index
 * @param {string} query As typed.
 * @param {string[]} phrases The likeliest first.
 */
async function nameScores(index, query, phrases) {
  /** @type {Map<number, number>} */
  const scores = new Map();
  /** @type {Set<number>} Those whose name is the whole phrase. */
  const exact = new Set();
  // `--gc-sec` can only be the start of a name; `link` may be prose.
  const isNameLike = JOINT.test(query) && !query.includes(" ");
  const lookUp = phrases.map(async (phrase, rank) => {
    // A name of punctuation alone, such as `+=`, is filed under no words.
    for (const [row, postings] of await index.rows("w", phrase || `\t${query}`)) {
      const [key, name] = row.split("\t");
      if (!name || isAnotherNumber(key, phrase)) continue;
      const closeness = key === phrase ? 10 : (isNameLike ? 3 : 1) * (0.2 + (0.4 * phrase.length) / key.length);
      const worth = closeness * agreement(name, query) * (rank ? 0.5 : 1);
      for (const [entry, weight] of definitionsIn(postings)) {
        scores.set(entry, Math.max(scores.get(entry) ?? 0, weight * worth));
        if (key === phrase) exact.add(entry);
      }
    }
  });
  await Promise.all(lookUp);
  return { names: scores, exact };
}

/**
 * The words to look up. A joined name counts both by its parts, which an entry needs, and whole.
 * @param {string[]} tokens
 * @param {boolean} isOpen The last token may be unfinished.
 * @returns {{word: string, isNeeded: boolean, isOpen: boolean, partOf?: string}[]}
 */
function wordsToFind(tokens, isOpen) {
  const all = tokens.flatMap((token, at) => {
    // The parts of `v1.20.2` say nothing apart, and a text may write it without its `v`.
    const numbers = compoundNumbersOf(token);
    const parts = [...wordsOf(token).filter((word) => !numbers.length || !/^v?\d+$/.test(word)), ...numbers];
    const isLast = isOpen && at === tokens.length - 1;
    const words = parts.map((word, part) => ({ word, isNeeded: true, isOpen: isLast && part === parts.length - 1 }));
    if (!JOINT.test(token)) return STOP_WORDS.has(parts[0]) ? [] : words;
    const whole = fold(token);
    return [{ word: whole, isNeeded: false, isOpen: isLast }, ...words.map((word) => ({ ...word, partOf: whole }))];
  });
  if (!all.length && tokens.length) return [{ word: fold(tokens[0]), isNeeded: true, isOpen }];
  const distinct = [...new Map(all.map((item) => [item.word, item])).values()];
  const worth = (/** @type {string} */ word) => word.length + (DIGIT.test(word) ? 100 : 0);
  return distinct.sort((a, b) => worth(b.word) - worth(a.word)).slice(0, MOST_WORDS);
}

/**
 * @param {SearchIndex} index
 * @param {string} typed
 * @returns {Promise<Answer>}
 */
async function answer(index, typed) {
  const query = typed.trim().replace(/\s+/g, " ");
  const written = tokensOf(query);
  const found = wordsToFind(written, true).map(({ word }) => word);
  const mended = await Promise.all(written.map((token) => (found.includes(fold(token)) ? mend(index, fold(token)) : [])));
  const tokens = written.map((token, at) => mended[at][0] ?? token);
  const phrase = tokens.map(fold).join(" ");
  const wanted = wordsToFind(tokens, !/\s$/.test(typed));
  const [{ names, exact }, ...lists] = await Promise.all([
    nameScores(index, query, tokens.length === 1 && mended[0].length ? mended[0] : [phrase]),
    ...wanted.map(async ({ word, isOpen }) => {
      const matches = await matchesOf(index, word, isOpen);
      return matches.length ? matches : matchesOf(index, word, true);
    }),
  ]);

  // Where `fence.i` occurs, `fence` and `i` say little.
  const keys = new Set(lists.flat().map(([key]) => key));
  const isMinor = wanted.map(({ partOf }) => keys.has(partOf ?? ""));

  const scores = new Float32Array(index.size);
  const held = new Uint8Array(index.size);
  const lacksNumber = new Uint8Array(index.size);
  let totalRarity = 0;
  lists.forEach((matches, at) => {
    const best = new Float32Array(index.size);
    let count = 0;
    for (const [, postings, worth] of matches) {
      eachPosting(postings, (entry, weight) => {
        if (!best[entry]) count++;
        best[entry] = Math.max(best[entry], weight * worth);
      });
    }
    const rarity = count && Math.log(1 + index.size / count) * (isMinor[at] ? WORTH.part : 1);
    totalRarity += rarity;
    const { word, isNeeded } = wanted[at];
    const isNumber = isNeeded && DIGIT.test(word);
    best.forEach((weight, entry) => {
      scores[entry] += weight * rarity;
      if (weight && isNeeded) held[entry]++;
      if (!weight && isNumber) lacksNumber[entry] = 1;
    });
  });

  const needed = wanted.filter((word) => word.isNeeded).length;
  lacksNumber.forEach((lacks, entry) => lacks && (held[entry] = 0));
  for (const entry of names.keys()) held[entry] = needed;
  const most = held.reduce((a, b) => Math.max(a, b), 0);
  /** @type {number[]} */
  const entries = [];
  held.forEach((count, entry) => {
    if (!names.has(entry) && (count < most || !count || 2 * count < needed)) return;
    scores[entry] = scores[entry] / (totalRarity || 1) + (names.get(entry) ?? 0);
    entries.push(entry);
  });
  // A long section is several entries, of which the best stands for it.
  const heads = new Set();
  const results = entries.sort((a, b) => scores[b] - scores[a]).filter((entry) => heads.size < heads.add(index.headOf(entry)).size);
  return {
    entries: results,
    definitions: [...results, -1].findIndex((entry) => !exact.has(entry)),
    words: new Set(lists.flatMap((matches, at) => (isMinor[at] && wanted[at].word.length < 3 ? [] : matches)).map(([key]) => key)),
    phrase,
    isMended: mended.some((words) => words.length),
    isPartial: most < needed && results.length > 0,
  };
}
