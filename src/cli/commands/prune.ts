import { grouped, sizeText } from '../../finding/quantity.ts';
import { prune } from '../../operations/upkeep/prune.ts';
import { command } from '../command.ts';
import { DRY_RUN } from '../terminal/ledger.ts';
import { drawTable, titled } from '../terminal/table.ts';

const FIGURES = ['archived files', 'their size', 'undo copies', 'findings', 'loaded rows'];

export const pruneCommand = command({
  operation: prune,
  positional: ['interface'],
  examples: ['waybill prune --dry-run', 'waybill prune payments'],
  draw({ interfaces, dry_run }, screen) {
    if (interfaces.length === 0) return ['With no `keep` in the contract, everything is kept.'];
    const rows = interfaces.map(({ interface: name, contents, bytes, undo, findings, rows: loaded }) => [
      name,
      grouped(contents),
      sizeText(bytes),
      ...[undo, findings, loaded].map(grouped),
    ]);
    const columns = [{ title: 'pruned from' }, ...titled(FIGURES, 'right')];
    return [...drawTable(columns, rows, screen), ...(dry_run ? [DRY_RUN] : [])];
  },
});
