import type { FailureKind } from '../../finding/failure.ts';
import { asFailure } from '../system-failure.ts';

/** One thing that `doctor` tried. */
export interface Check {
  readonly kind: 'interface' | 'store' | 'archive' | 'endpoint' | 'channel';
  readonly name: string;
  /** Null if its settings could not be read. */
  readonly place: string | null;
  /** What worked, in order. */
  readonly passed: readonly string[];
  /** What is wrong, and on further lines how to mend it. */
  readonly problems: readonly { readonly kind: FailureKind; readonly message: string }[];
}

export interface Trial {
  at(place: string): void;
  passed(what: string): void;
  /** Records the failure of one part, so that the others can go on. */
  part(work: () => Promise<void>): Promise<void>;
}

/** Never fails: a failure is the check's result. */
export async function checked(
  kind: Check['kind'],
  name: string,
  work: (trial: Trial) => Promise<void>,
): Promise<Check> {
  const passed = new Set<string>();
  const problems: Check['problems'][number][] = [];
  let place: string | null = null;
  const trial: Trial = {
    at(where) {
      place = where;
    },
    passed: (what) => void passed.add(what),
    part: (part) =>
      part().catch((error: unknown) => {
        const failure = asFailure(error);
        problems.push({ kind: failure?.kind ?? 'outside', message: failure?.message ?? String(error) });
      }),
  };
  await trial.part(() => work(trial));
  return { kind, name, place, passed: [...passed], problems };
}
