import type { Choice } from '../../engine/action/arguments.ts';
import type { Kind } from '../../expression/value.ts';

/** A parameter of an action or a report, as a form needs it. Values are text in their plain form. */
export interface ParameterResult {
  readonly name: string;
  readonly label: string;
  readonly description: string | null;
  readonly type: Kind;
  readonly required: boolean;
  /** Its items are written with commas between them. */
  readonly list: boolean;
  readonly default: string | null;
  readonly choices: readonly Choice[] | null;
}
