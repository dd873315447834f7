import type { Outcome } from '../../load/procedure.ts';
import type { Role } from '../operation.ts';
import { changesOf, type TableChange } from './ledger.ts';
import type { ParameterResult } from './parameter.ts';

export interface ActionSummary {
  readonly name: string;
  readonly description: string | null;
  /** The least that may run it. */
  readonly role: Role;
  readonly parameters: readonly ParameterResult[];
}

/** What an action or an edit did. One that is refused throws instead, with every reason on a line of its own. */
export interface Performed {
  readonly dry_run: boolean;
  /** By table. Empty if nothing came out different. */
  readonly changes: readonly TableChange[];
  /** The rows that `sql` steps wrote, whose tables are not known. */
  readonly sql_rows: number;
  readonly warnings: readonly string[];
}

export interface ActionResult extends Performed {
  readonly action: string;
}

export function performed({ effects, sqlRows, warnings }: Outcome, dryRun: boolean): Performed {
  return { dry_run: dryRun, changes: changesOf(effects), sql_rows: sqlRows, warnings };
}
