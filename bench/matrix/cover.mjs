// The cells of the default run, which has time for about a sixth of them.

const pairsOf = ({ parts }) => parts.flatMap((part, at) => parts.slice(at + 1).map((other) => `${part} ${other}`));

const isMain = ({ through, size }) => through === 'cli' && size === 'usual';

/**
 * For each subject and operation, it takes the cell whose parts have met least so far, and the CLI doing the same at
 * that size and at the usual one. It also takes every subject's `check` of a large file.
 */
export function cover(cells) {
  const chosen = new Set();
  const met = new Map();
  const wear = (cell) => pairsOf(cell).reduce((sum, pair) => sum + (met.get(pair) ?? 0), 0);
  for (const job of new Set(cells.map(({ job }) => job))) {
    const group = cells.filter((cell) => cell.job === job);
    const [fresh] = group.filter((cell) => !isMain(cell)).toSorted((a, b) => wear(a) - wear(b));
    for (const pair of pairsOf(fresh)) met.set(pair, (met.get(pair) ?? 0) + 1);
    const sizes = ['usual', fresh.size, ...(fresh.operation === 'check' ? ['large'] : [])];
    const isBase = ({ through, variant, size }) =>
      through === 'cli' && variant === fresh.variant && sizes.includes(size);
    for (const cell of [fresh, ...group.filter(isBase)]) chosen.add(cell);
  }
  return chosen;
}
