import { backoff } from '../../finding/backoff.ts';
import { instantOf } from '../../store/ledger/rows.ts';

const FIRST_WAIT = 10_000;
const LONGEST_WAIT = 15 * 60_000;

export interface Tries {
  readonly attempts: number;
  /** In UTC, with no zone. */
  readonly tried_at: string | null;
}

/** The second try is at the next pass. Then the wait doubles. A clock that was set back does not lengthen it. */
export function isDueAgain({ attempts, tried_at }: Tries, now: Date): boolean {
  if (attempts < 2) return true;
  const waited = Math.abs(now.getTime() - instantOf(tried_at!).getTime());
  return waited >= backoff(attempts - 1, FIRST_WAIT, LONGEST_WAIT);
}
