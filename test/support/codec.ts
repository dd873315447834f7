import { readFileSync } from 'node:fs';
import { ABSENT, cellValue, ENTRY, INVALID, lineOf, ROW, TYPE } from '../../src/codec/batch.ts';
import { readStream } from '../../src/codec/read.ts';
import { Document } from '../../src/contract/document.ts';
import { compileLayout } from '../../src/contract/layout/compile.ts';
import { valueText } from '../../src/expression/value.ts';

export const layoutOf = (yaml, files?) => compileLayout(new Document('layout.yaml', yaml), 'layout', files);
export const layoutAt = (path) => layoutOf(readFileSync(path, 'utf8'));

/** A reading's rows, with values as plain text. An absent field has no key, and an invalid one is `INVALID`. `parents` adds `_in`. */
export async function rowsOf(layout, reading, parents = false) {
  const types = [undefined];
  const rows = [];
  for await (const batch of reading) {
    for (let at = 0; at < batch.count; at++) {
      const record = layout.records[batch.index[at * ENTRY + TYPE]];
      types.push(record?.name);
      if (!record) continue;
      const table = batch.rows[record.index];
      const row = { _record: record.name, _line: lineOf(batch, at) };
      if (parents && batch.parents[at]) row._in = types[batch.parents[at]];
      for (const { name, cell, type } of record.fields) {
        const place = batch.index[at * ENTRY + ROW] * table.stride + cell;
        const value = cellValue(batch, table, place, type);
        if (table.states[place] === INVALID) row[name] = 'INVALID';
        else if (table.states[place] !== ABSENT) row[name] = value === null ? null : valueText(value, type);
      }
      rows.push(row);
    }
  }
  return { rows, report: reading.report, findings: reading.report.findings };
}

export function* inPieces(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

export async function read(
  layout,
  content,
  { name = 'file', piece = 1 << 20, values = true, parents = false, ...options } = {},
) {
  const compiled = typeof layout === 'string' ? layoutOf(layout) : layout;
  const reading = readStream(compiled, name, inPieces(Buffer.from(content), piece), { values, ...options });
  if (values) return rowsOf(compiled, reading, parents);
  // A file that is only checked keeps no rows.
  for await (const _ of reading);
  return { report: reading.report, findings: reading.report.findings };
}

/** Findings as `line:column code field`, for short expectations. */
export const brief = (findings) =>
  findings.map(({ line, column, code, field }) => `${line}:${column} ${code}${field ? ` ${field}` : ''}`);

/** A file's findings, unfolded and in the order that they were made. */
export async function everyFinding(layout, content, { name = 'file', piece = 1 << 20, ...options } = {}) {
  const findings = [];
  const reading = readStream(layout, name, inPieces(Buffer.from(content), piece), { each: true, ...options });
  for await (const batch of reading) findings.push(...batch.findings);
  return findings;
}

/** The same as `rowsOf`, and each record's ordinal with its parent's, as `3<1`. */
export async function lineageOf(layout, reading) {
  const lineage = [];
  async function* noted() {
    for await (const batch of reading) {
      for (let at = 0; at < batch.count; at++)
        if (batch.index[at * ENTRY + TYPE] >= 0) lineage.push(`${batch.firstOrdinal + at}<${batch.parents[at]}`);
      yield batch;
    }
  }
  return { ...(await rowsOf(layout, { report: reading.report, [Symbol.asyncIterator]: noted })), lineage };
}
