import { useState } from 'react';
import type { EditableColumn, EditableTable, VersionedRow } from '../../operations/results/table.ts';
import { ActDialog } from '../acts/act-dialog.tsx';
import { changedAny, PerformedPreview } from '../acts/changes.tsx';
import { controlFor, type Draft, filled, pairsOf } from '../acts/parameters.ts';
import { ask } from '../api/client.ts';
import { sentence } from '../text/words.ts';
import { Field } from '../ui/field.tsx';

interface RowProps {
  table: EditableTable;
  row: VersionedRow;
}

const textsOf = (names: readonly string[], { values }: VersionedRow): Draft =>
  Object.fromEntries(names.map((name) => [name, String(values[name] ?? '')]));

export const keyText = ({ table, row }: RowProps): string => Object.values(textsOf(table.key, row)).join(', ');

function RowFields(props: { columns: readonly EditableColumn[]; draft: Draft; onChange(draft: Draft): void }) {
  return (
    <div className="fields">
      {props.columns.map((column) => (
        <Field
          key={column.name}
          {...controlFor(column, '')}
          label={sentence(column.name)}
          required={column.required}
          value={props.draft[column.name] ?? ''}
          onChange={(value) => props.onChange({ ...props.draft, [column.name]: value })}
        />
      ))}
    </div>
  );
}

interface AddProps {
  table: EditableTable;
  /** What is known of the row already, and why it is wanted. */
  given?: Draft;
  reason?: string;
  /** What to do once it is there. */
  advice?: string;
  onAdded?(): void;
}

export function AddRow({ table, given = {}, reason, advice = '', onAdded }: AddProps) {
  const columns = table.columns.filter(({ name, editable }) => editable || table.key.includes(name));
  const [draft, setDraft] = useState(given);
  return (
    <ActDialog
      title={`Add a row to ${table.title}`}
      about={table.description}
      verb="Add row"
      reason="optional"
      usualReason={reason}
      draft={draft}
      blank={Object.keys(given).length === 0 || columns.some(({ name, required }) => required && !given[name])}
      act={(how) => ask('add-row', { table: table.name, values: pairsOf(filled(draft)), ...how })}
      preview={(result) => <PerformedPreview result={result} />}
      done={() => {
        onAdded?.();
        return { tone: 'good', text: `The row is in ${table.title}. ${advice}` };
      }}
    >
      <RowFields columns={columns} draft={draft} onChange={setDraft} />
    </ActDialog>
  );
}

export function EditRow({ table, row }: RowProps) {
  const columns = table.columns.filter(({ name, editable }) => editable && !table.key.includes(name));
  const before = textsOf(
    columns.map(({ name }) => name),
    row,
  );
  const [draft, setDraft] = useState(before);
  const changed = Object.fromEntries(Object.entries(draft).filter(([name, value]) => value !== before[name]));
  const values = pairsOf({ ...textsOf(table.key, row), ...changed });
  return (
    <ActDialog
      title={`Edit ${keyText({ table, row })}`}
      about={`A row of ${table.title}`}
      verb="Save"
      reason="optional"
      draft={draft}
      blank
      act={(how) => ask('edit-row', { table: table.name, values, version: row.version, ...how })}
      preview={(result) => (
        <PerformedPreview result={result}>
          {Object.entries(changed).map(([name, value]) => (
            <p key={name} className="prose">
              {sentence(name)}: <del>{before[name] || 'empty'}</del> becomes <ins>{value || 'empty'}</ins>
            </p>
          ))}
        </PerformedPreview>
      )}
      done={(result) =>
        changedAny(result) ? { tone: 'good', text: 'The row is saved.' } : { tone: 'quiet', text: 'Nothing changed.' }
      }
    >
      <RowFields columns={columns} draft={draft} onChange={setDraft} />
    </ActDialog>
  );
}

export function RemoveRow({ table, row }: RowProps) {
  const values = pairsOf(textsOf(table.key, row));
  return (
    <ActDialog
      title={`Remove ${keyText({ table, row })}`}
      about={`A row of ${table.title}`}
      verb="Remove row"
      danger
      reason="optional"
      act={(how) => ask('remove-row', { table: table.name, values, version: row.version, ...how })}
      preview={(result) => <PerformedPreview result={result} />}
      done={() => ({ tone: 'good', text: 'The row is removed.' })}
    />
  );
}
