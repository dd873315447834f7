import type { Charset } from '../../contract/charset.ts';
import type { Field } from '../../contract/model.ts';
import type { Code } from '../../expression/code.ts';
import type { Value } from '../../expression/value.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Habits } from '../dialect.ts';

/** Why text is not a value. */
export class Fault {
  readonly code: FindingCode;
  readonly cause?: string;

  constructor(code: FindingCode, cause?: string) {
    this.code = code;
    this.cause = cause;
  }
}

export type Reading = NonNullable<Value> | Fault;

/** What a fast path is compiled for. */
export interface Setting {
  readonly charset: Charset;
  readonly habits: Habits;
  /** Whether the value is wanted, and not only its soundness. */
  readonly kept: boolean;
}

/**
 * One type of field. `read` and `spell` define it.
 *
 * The fast paths are code for the usual spelling alone. They read `b` (and `view`, a DataView of it), leave the
 * value in `v`, and `break fast` at anything else, which then goes to `read`. So a fast path never makes a finding.
 */
export interface FieldCodec {
  /** Text with its padding dropped. It is never blank. */
  read(text: string, field: Field, habits: Habits): Reading;
  /** The value's text, before padding. */
  spell(value: NonNullable<Value>, field: Field, habits: Habits): string | Fault;
  /** What a value should look like, in words. */
  expected(field: Field, habits: Habits): string;
  /** Reads `width` bytes from `p`. */
  window?(field: Field, width: number, setting: Setting): Code | undefined;
  /** Reads from `q`, and leaves `q` after the value. It does not pass `limit`, if given. */
  scan?(field: Field, setting: Setting, limit?: Code): Code | undefined;
  /** Writes the number in `v` at `o` in `out` (or `view`) as ASCII, padded to `width` if given, and moves `o` past it. */
  put?(field: Field, habits: Habits, width?: number): Code | undefined;
}
