import type { ReactNode } from 'react';
import type { Performed } from '../../operations/results/action.ts';
import type { TableChange } from '../../operations/results/ledger.ts';
import { counted } from '../text/numbers.ts';
import { listed } from '../text/words.ts';
import { Notice } from '../ui/states.tsx';

const KINDS = ['added', 'updated', 'removed'] as const;

/** `words` says what becomes of the rows of each kind. */
export function changeText(change: TableChange, words: readonly string[] = KINDS): string {
  return listed(KINDS.flatMap((kind, at) => (change[kind] > 0 ? `${counted(change[kind], 'row')} ${words[at]}` : [])));
}

export function Changes({ of, words }: { of: readonly TableChange[]; words?: readonly string[] }) {
  return of.map((change) => (
    <p key={change.table}>
      <code>{change.table}</code>: {changeText(change, words)}
    </p>
  ));
}

export const changedAny = ({ changes, sql_rows }: Performed): boolean => changes.length > 0 || sql_rows > 0;

export function PerformedPreview({ result, children }: { result: Performed; children?: ReactNode }) {
  return (
    <div className="lines">
      {children}
      <Changes of={result.changes} />
      {result.sql_rows > 0 && <p>{counted(result.sql_rows, 'row')} written by SQL steps</p>}
      {!changedAny(result) && <p>Nothing would change.</p>}
      {result.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </div>
  );
}
