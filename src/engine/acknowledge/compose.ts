// Makes the acknowledgement of one file.

import { spellFileName } from '../../codec/file-name.ts';
import { kindFor } from '../../codec/kind.ts';
import { Fault } from '../../codec/types/field-type.ts';
import { writeRows } from '../../codec/write/write.ts';
import type { Acknowledge, Entry } from '../../contract/acknowledgement/model.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import { parseValue, typeOf, type Value, valueText } from '../../expression/value.ts';
import type { Finding } from '../../finding/finding.ts';
import { countOf, type FileEntry } from '../../store/ledger/files.ts';
import { instantOf } from '../../store/ledger/rows.ts';
import { localTime } from '../calendar/zone.ts';
import type { Engine } from '../engine.ts';
import { plainSource } from '../receive/plain.ts';
import { fitted } from './prose.ts';
import { reckon } from './reckoning.ts';
import { fileValues, type Values, workOut } from './values.ts';

export interface Owed {
  readonly file: FileEntry;
  readonly findings: readonly Finding[];
  readonly judged_at: string;
}

export type Composed = { readonly name: string; readonly bytes: Buffer } | { readonly problem: string };

const FINDING_KEYS = [
  'severity',
  'code',
  'line',
  'column',
  'record',
  'field',
  'message',
  'expected',
  'found',
  'cause',
  'count',
] as const;

async function outcomeValues(engine: Engine, contract: Interface, { file, judged_at }: Owed): Promise<Values> {
  const layout = kindFor(contract, plainSource(engine, file).name)?.layout;
  const local = (stored: string): Value => {
    const time = localTime(instantOf(stored), contract.timeZone ?? engine.timeZone);
    return parseValue(time.slice(0, 19), typeOf('timestamp'))!;
  };
  return new Map<string, Value>([
    ['file.status', file.status],
    ['file.reason', file.reason],
    ['file.read', countOf(file.tally)],
    ...(['loaded', 'rejected', 'ignored'] as const).map((fate) => [`file.${fate}`, countOf(file.tally, fate)] as const),
    ['file.received_at', local(file.received_at)],
    ['file.judged_at', local(judged_at)],
    ...fileValues(layout, file),
    ...(layout ? await reckon(engine, layout, file, contract.acknowledge!.needs) : []),
  ]);
}

function rowOf(layout: Layout, record: string, entries: readonly Entry[], values: Values): string {
  const cells = entries.map(({ field, value: term, prose }) => {
    const value = workOut(term, values);
    const text = value === null ? null : valueText(value, field.type);
    return [field.name, prose && text !== null ? fitted(text, layout, field) : text];
  });
  return JSON.stringify({ _record: record, ...Object.fromEntries(cells) });
}

function* rowsOf({ layout, records }: Acknowledge, values: Values, findings: readonly Finding[]): Generator<string> {
  for (const { name, where, entries, forEachFinding } of records) {
    for (const finding of forEachFinding ? findings : [undefined]) {
      for (const key of FINDING_KEYS) values.set(`finding.${key}`, finding?.[key] ?? null);
      if (!where || workOut(where, values) === true) yield rowOf(layout, name, entries, values);
    }
  }
}

async function write(
  acknowledge: Acknowledge,
  name: string,
  values: Values,
  findings: readonly Finding[],
): Promise<Composed> {
  const rows = [...rowsOf(acknowledge, values, findings)].join('\n');
  const pieces: Buffer[] = [];
  const report = await writeRows(
    acknowledge.layout,
    name,
    () => [Buffer.from(rows)],
    (piece) => pieces.push(Buffer.from(piece)),
  );
  const error = report.findings.find(({ severity }) => severity === 'error');
  return error ? { problem: error.message } : { name, bytes: Buffer.concat(pieces) };
}

export async function compose(engine: Engine, contract: Interface, owed: Owed): Promise<Composed> {
  const acknowledge = contract.acknowledge!;
  const values = await outcomeValues(engine, contract, owed);
  const parts = new Map(acknowledge.fileName.map(({ field, value }) => [field.name!, workOut(value, values)]));
  const name = spellFileName(acknowledge.layout.fileName!, parts);
  if (name instanceof Fault) return { problem: `it cannot be named, since ${name.cause}` };
  if (name === owed.file.name) return { problem: "it would have the file's own name" };
  const whole = await write(acknowledge, name, values, owed.findings);
  if (!('problem' in whole) || owed.findings.length === 0) return whole;
  // The outcome matters more to the sender than its reasons do.
  const bare = await write(acknowledge, name, values, []);
  if ('problem' in bare) return whole;
  engine.notice(`${name} goes without its findings, which its layout cannot hold: ${whole.problem}`);
  return bare;
}
