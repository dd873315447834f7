import { grouped } from '../../finding/quantity.ts';
import type { Acted, LedgerFile, TableChange } from '../../operations/results/ledger.ts';
import { drawFiles, drawStatus } from './files.ts';
import { type Line, styled } from './line.ts';
import type { Screen } from './screen.ts';

/** Such as `12 added, 3 removed`. */
export function changeText(change: Omit<TableChange, 'table'>): string {
  const counts = (['added', 'updated', 'removed'] as const).flatMap((kind) =>
    change[kind] > 0 ? `${grouped(change[kind])} ${kind}` : [],
  );
  return counts.join(', ') || 'no change';
}

export const DRY_RUN: Line = styled('This was a dry run, and nothing was changed.', 'bold');

function remark({ id, status, reason, findings, changes }: LedgerFile): string {
  const tables = changes.map((change) => `${change.table}: ${changeText(change)}`);
  const explained = (findings.length === 0 || status === 'pending') && status !== 'accepted' && reason ? [reason] : [];
  return [`file ${id}`, ...explained, ...tables].join('; ');
}

export function drawActed({ files, affected, dry_run }: Acted, screen: Screen): Line[] {
  const other = ({ id, name, status, reason }: LedgerFile): Line => [
    `File ${id}, ${name}, is now `,
    drawStatus(status),
    reason ? `: ${reason}` : '',
  ];
  return [...drawFiles(files, screen, remark), ...affected.map(other), ...(dry_run ? [DRY_RUN] : [])];
}
