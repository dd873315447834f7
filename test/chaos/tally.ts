// What trials counted, in a form that can be added up.
export interface Tally {
  /** By heading, and then by name. */
  readonly counts: Record<string, Record<string, number>>;
  readonly violations: string[];
}

export const emptyTally = (): Tally => ({ counts: {}, violations: [] });

export function count({ counts }: Tally, heading: string, name: string, more = 1): void {
  counts[heading] ??= {};
  counts[heading][name] = (counts[heading][name] ?? 0) + more;
}

export function sumOf(tallies: readonly Tally[]): Tally {
  const sum = emptyTally();
  for (const { counts, violations } of tallies) {
    sum.violations.push(...violations);
    for (const [heading, named] of Object.entries(counts))
      for (const [name, number] of Object.entries(named)) count(sum, heading, name, number);
  }
  return sum;
}

export function reportOf({ counts, violations }: Tally): string {
  const sections = Object.keys(counts)
    .sort()
    .map((heading) => {
      const named = Object.entries(counts[heading]!).sort();
      return [heading, ...named.map(([name, number]) => `${String(number).padStart(8)}  ${name}`)].join('\n');
    });
  const verdict = violations.length > 0 ? ['BROKEN PROMISES', ...violations].join('\n  ') : 'No promise was broken.';
  return [...sections, verdict].join('\n\n');
}
