import fc from 'fast-check';

/** Choices that follow from one seed, for inputs too large to build from arbitraries at a bearable speed. */
export function diceFrom(seed) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    return Math.floor(((Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32) * count);
  };
  const pick = (choices) => choices[below(choices.length)];
  const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
  return {
    below,
    pick,
    many,
    between: (least, most) => least + below(most - least + 1),
    oneIn: (count) => below(count) === 0,
    text: (alphabet, length) => many(length, () => pick([...alphabet])).join(''),
  };
}

/** Holds `check(dice)` for many seeds. MORE_RUNS=20 tries twenty times as many. */
export async function forSeeds(runs, check) {
  const seeds = fc.noShrink(fc.noBias(fc.integer()));
  const property = fc.asyncProperty(seeds, async (seed) => void (await check(diceFrom(seed))));
  const { failed, errorInstance } = await fc.check(property, {
    seed: 2027,
    numRuns: runs * Number(process.env.MORE_RUNS ?? 1),
  });
  // The assertion's own error keeps its diff.
  if (failed) throw errorInstance;
}
