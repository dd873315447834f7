import { grouped } from '../../finding/quantity.ts';
import { reconcile } from '../../operations/ledger/reconcile.ts';
import type { Account } from '../../operations/results/reconciliation.ts';
import { command } from '../command.ts';
import { type Line, styled } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';
import { drawTable, titled } from '../terminal/table.ts';

function drawAccount(account: Account, screen: Screen): Line[] {
  const figures = titled(['records', ...account.measures], 'right');
  const rows = account.entries.map(({ kind, name, label, count, sums, files }) => [
    kind === 'total' ? label : styled(`  less: ${label}`, name === 'changed-outside' ? 'red' : 'dim'),
    grouped(count),
    ...sums.map((sum) => sum ?? '?'),
    kind === 'total' ? '' : files.join(' '),
  ]);
  return [
    ...drawTable([{ title: `${account.interface}: ${account.record}` }, ...figures, { title: 'files' }], rows, screen),
    '',
  ];
}

export const reconcileCommand = command({
  operation: reconcile,
  positional: ['interface'],
  examples: ['waybill reconcile', 'waybill reconcile payments --date 2027-03-01'],
  draw({ date, accounts, balanced }, screen) {
    if (accounts.length === 0) return [`No files for ${date}.`];
    const verdict = balanced ? styled(`${date} balances.`, 'green') : styled(`${date} does not balance.`, 'red');
    return [...accounts.flatMap((account) => drawAccount(account, screen)), verdict];
  },
});
