// A speed is the peer's time divided by Waybill's, so below 1 the peer wins.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** It is cut and not rounded, so that no speed seems to reach a target that it misses. */
export function times(speed) {
  const places = speed < 10 ? 2 : 1;
  return `${Math.floor(speed * 10 ** places + 1e-9) / 10 ** places}×`;
}

/** One entry for each peer of each case that has a result. */
export function comparisons(cases, results) {
  return cases.flatMap((each) => {
    const result = results[each.name];
    return (result?.peers ?? []).map((peer) => ({ ...each, result, peer, speed: peer.seconds / result.seconds }));
  });
}

export const worstOf = (compared) => compared.toSorted((a, b) => a.speed - b.speed);

/** A case with several peers is judged against the fastest. */
export const hardest = (each, results) => worstOf(comparisons([each], results))[0];

/** Each limit that the case sets, in words, with whether it is met. */
export function verdicts({ target = {}, result, peer, speed }) {
  return [
    target.speed && [times(target.speed), speed >= target.speed],
    target.goal && [`goal ${times(target.goal)}`, speed >= target.goal],
    target.megabytes && [`${target.megabytes} MB`, result.megabytes < target.megabytes],
    target.growth && [`${target.growth}× the memory`, result.megabytes <= target.growth * peer.megabytes],
    target.extraSeconds && [`+${target.extraSeconds} s`, result.seconds - peer.seconds <= target.extraSeconds],
  ].filter(Boolean);
}

/** Ratios in the matrix are alike only if they are against the same kind of peer. */
function kindOf({ cell, peer }) {
  if (cell.through !== 'cli') return `${cell.through === 'http' ? 'HTTP' : 'The library'}, against the CLI`;
  if (peer.baseline) return `The CLI, against ${peer.name}`;
  return `${{ small: 'Ten lines', usual: 'A usual file', large: 'A large file' }[cell.size]}, against another tool`;
}

/** Each kind with its comparisons, the worst first. */
export function byKind(compared) {
  const kinds = [...new Set(compared.map(kindOf))].sort();
  return kinds.map((kind) => [kind, worstOf(compared.filter((each) => kindOf(each) === kind))]);
}
