function distance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, i) => i);
  let twoAbove = above;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(above[j]! + 1, row[j - 1]! + 1, above[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j]!, twoAbove[j - 2]! + 1);
    }
    [twoAbove, above] = [above, row];
  }
  return above[b.length]!;
}

/** The known word that a mistyped one most likely meant, if any is close. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(1, Math.floor(word.length / 3)) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - word.length) >= least) continue;
    const steps = distance(word.toLowerCase(), candidate.toLowerCase());
    if (steps < least) [best, least] = [candidate, steps];
  }
  return best;
}

/** The end of a message about an unknown word: the nearest right one, or else the choices. */
export function suggestion(word: string, known: Iterable<string>): string {
  const choices = [...known];
  const best = nearest(word, choices);
  if (best !== undefined) return `; did you mean \`${best}\`?`;
  return choices.length === 0 ? '' : `; expected ${either(choices)}`;
}

/** `a, b or c`, shortened when there are many. */
export function either(words: readonly string[]): string {
  if (words.length > 12) return `${words.slice(0, 10).join(', ')} or ${words.length - 10} others`;
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;
}
