import { useState } from 'react';
import { useRead } from '../api/reading.ts';
import { to } from '../shell/route.ts';
import { useMay } from '../shell/session.ts';
import { AddRow } from '../tables/row-dialogs.tsx';
import { LinkButton } from '../ui/button.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Status } from '../ui/status.tsx';
import type { Finding } from './finding.tsx';

/** The way from a value that a table lacks to that table, if the table can be edited here. */
export function Cure({ finding: { lookup, found }, file, advice }: { finding: Finding; file: string; advice: string }) {
  const [isAdded, setAdded] = useState(false);
  const may = useMay();
  const tables = useRead('tables', {}, { enabled: lookup !== undefined }).data?.tables;
  const table = tables?.find(({ name }) => name === lookup?.table);
  if (!table) return null;
  if (!table.add || !may(table.role))
    return (
      <LinkButton compact href={to(['tables', table.name])}>
        See {table.title}
      </LinkButton>
    );
  if (isAdded) return <Status of="added" tone="good" />;
  const column = table.columns.find(({ name, masked }) => name === lookup?.column && !masked);
  // A finding shows a sensitive value as stars.
  const given = column && found && !/^\*+$/.test(found) ? { [column.name]: found } : undefined;
  const dialog = (
    <AddRow table={table} given={given} reason={`Needed by ${file}`} advice={advice} onAdded={() => setAdded(true)} />
  );
  return (
    <DialogButton compact icon="plus" dialog={dialog}>
      Add {given && found} to {table.title}
    </DialogButton>
  );
}

/** One value may be missing on many lines, and is added once. */
export function isFirstOfValue(finding: Finding, findings: readonly Finding[]): boolean {
  return findings.find(({ found }) => found === finding.found) === finding;
}
