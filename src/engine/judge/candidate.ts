// A file while it is judged, and the facts that are learnt about it along the way.

import { parse } from 'node:path';
import { type Batch, cellValue } from '../../codec/batch.ts';
import type { Outline } from '../../codec/inspect/outline.ts';
import type { Report } from '../../codec/report.ts';
import { nameFacts } from '../../contract/interface/facts.ts';
import type { FileKind, Formula, Name } from '../../contract/interface/model.ts';
import { everyName } from '../../contract/interface/walk.ts';
import { parseValue, typeOf, type Value, valueText } from '../../expression/value.ts';
import { factValue } from '../../load/direct.ts';
import type { Facts } from '../../load/work.ts';
import { lastFile, sameContentUnderOtherName } from '../../store/ledger/known.ts';
import type { Transaction } from '../../store/store.ts';
import type { Reckoning } from '../acknowledge/reckoning.ts';
import { type Incoming, plainHash } from '../receive/incoming.ts';

export interface Candidate {
  readonly file: Incoming;
  readonly facts: Facts;
  /** Set once the file has been read to its end. */
  report?: Report;
  reckoning?: Reckoning;
  outline?: Outline;
}

export const unread = (files: readonly Incoming[]): readonly Candidate[] =>
  files.map((file) => ({ file, facts: new Map() }));

/** Whether a name's value depends on the ledger's other files. */
export const looksBack = (name: Name): boolean =>
  name.of === 'fact' && (name.key.startsWith('last.') || name.key === 'file.known_as');

/** Starts with what is known before the file is read. The ledger and the hash are asked only if the contract reads them. */
export async function openCandidate(
  transaction: Transaction,
  interfaceName: string,
  kind: FileKind,
  file: Incoming,
): Promise<Candidate> {
  const { id, size, batchId, source } = file;
  const facts: Facts = new Map<string, Value>(
    Object.entries({ 'file.name': source.name, 'file.size': size, 'file.id': id, 'batch.id': batchId }),
  );
  const { name: stem, ext } = parse(source.name);
  facts.set('file.stem', stem).set('file.extension', ext.slice(1));
  const wanted = everyName(kind).flatMap((name) => (name.of === 'fact' ? name.key : []));
  if (wanted.includes('file.hash')) facts.set('file.hash', await plainHash(file));
  if (wanted.includes('file.known_as')) {
    const twin = await sameContentUnderOtherName(transaction, interfaceName, await plainHash(file), source.name);
    facts.set('file.known_as', twin?.name ?? null);
  }
  if (wanted.some((key) => key.startsWith('last.'))) {
    const last = await lastFile(transaction, interfaceName, kind.name, id);
    facts.set('last.name', last?.name ?? null).set('last.sequence', last?.sequence ?? null);
    facts.set('last.business_date', parseValue(last?.business_date ?? '', typeOf('date')) ?? null);
  }
  for (const key of nameFacts(kind.layout).keys()) facts.delete(key);
  return { file, facts };
}

function declare(kind: FileKind, facts: Facts): void {
  for (const [key, formula] of [
    ['file.business_date', kind.businessDate],
    ['file.sequence', kind.sequence],
  ] as const) {
    const value = formula && !facts.has(key) ? factValue(formula, facts) : undefined;
    if (value !== undefined) facts.set(key, value);
  }
}

/** Takes the fields of the file's name, and those of any record in this batch that a file has only once. */
export function learn(kind: FileKind, facts: Facts, report: Report, batch?: Batch): void {
  for (const [name, { value }] of Object.entries(report.file)) facts.set(`file.${name}`, value);
  for (const { index, name, fields } of kind.layout.records) {
    const rows = batch?.rows[index];
    if (!rows?.count || !kind.nesting[index]!.single) continue;
    for (const field of fields) facts.set(`${name}.${field.name}`, cellValue(batch!, rows, field.cell, field.type));
  }
  declare(kind, facts);
}

/** Whatever is still unknown at the end of the file is null. */
export function learnEnd(kind: FileKind, facts: Facts, report: Report): void {
  learn(kind, facts, report);
  const singles = kind.layout.records.flatMap(({ index, name, fields }) =>
    kind.nesting[index]!.single ? fields.map((field) => `${name}.${field.name}`) : [],
  );
  for (const key of [...singles, ...nameFacts(kind.layout).keys()]) if (!facts.has(key)) facts.set(key, null);
  declare(kind, facts);
}

/** In its plain form. Null where there is no such formula, or its value is unknown. */
export function factText(formula: Formula | undefined, facts: Facts): string | null {
  const value = formula && factValue(formula, facts);
  return value === undefined || value === null ? null : valueText(value, formula!.tree.type);
}
