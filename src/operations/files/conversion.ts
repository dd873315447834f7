import { mkdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { Batch } from '../../codec/batch.ts';
import type { OpenRelay } from '../../codec/step.ts';
import type { Layout, RecordType } from '../../contract/model.ts';
import { Converter } from '../../convert/converter.ts';
import { detailTypes } from '../../convert/details.ts';
import type { FormatName } from '../../convert/formats.ts';
import { type Lineage, lineageOfSeveral, recordOf, rowsIn, type Table } from '../../convert/table.ts';
import { Failure } from '../../finding/failure.ts';
import type { Context } from '../context.ts';
import { type Output, openOutput } from './output-file.ts';

export interface ConversionRequest {
  readonly layout: Layout;
  readonly fileName: string;
  readonly to: FormatName;
  readonly record?: RecordType;
  readonly out?: string;
  /** Whether `out` is a folder, to get a file for each record type. */
  readonly intoFolder: boolean;
}

export interface Written {
  /** Null for the caller's own stream. */
  readonly path: string | null;
  /** Null where it holds every type. */
  readonly record: string | null;
  readonly rows: number;
}

interface Part {
  readonly output: Output;
  rows: number;
}

/** Sends each record type to its output. An output opens at its first row, since only a file shows which types it has. */
export class Conversion {
  readonly #request: ConversionRequest;
  readonly #context: Context;
  /** Whether one output takes every type, which only JSONL can. */
  readonly #mixed: boolean;
  readonly #tables: readonly Table[];
  readonly #converter: Converter;
  readonly #parts = new Map<Table, Part>();

  constructor(request: ConversionRequest, relay: OpenRelay, context: Context) {
    const { layout, to, record, intoFolder } = request;
    this.#request = request;
    this.#context = context;
    this.#mixed = to === 'jsonl' && record === undefined && !intoFolder;
    const wanted = record ? [record] : intoFolder || this.#mixed ? layout.records : detailTypes(layout);
    const types = wanted.map(({ index }) => index);
    const lineage: Lineage[] = intoFolder ? lineageOfSeveral(layout) : ['line'];
    this.#tables = this.#mixed ? [{ types, lineage }] : types.map((type) => ({ types: [type], lineage }));
    this.#converter = new Converter(layout, to, this.#tables, relay);
  }

  async append(batch: Batch): Promise<void> {
    const fresh = this.#tables.filter((table) => !this.#parts.has(table) && rowsIn(batch, table) > 0);
    if (!this.#request.intoFolder) this.#refuseSeveral([...this.#parts.keys(), ...fresh]);
    for (const table of fresh) await this.#open(table);
    for (const [table, part] of this.#parts) part.rows += rowsIn(batch, table);
    await this.#converter.append(batch);
  }

  /** Completes every output before any takes its name. */
  async finish(): Promise<void> {
    if (this.#parts.size === 0) await this.#open(this.#tables[0]!);
    await this.#converter.finish();
    for (const { output } of this.#parts.values()) await output.keep();
  }

  /** Resolves once nothing more will be written, however the work ended. */
  settle(): Promise<void> {
    return this.#converter.settle();
  }

  written(): Written[] {
    return [...this.#parts].map(([table, { output, rows }]) => ({
      path: output.path,
      record: this.#mixed ? null : this.#nameOf(table),
      rows,
    }));
  }

  #nameOf(table: Table): string {
    return recordOf(this.#request.layout, table).name;
  }

  #refuseSeveral(tables: readonly Table[]): void {
    if (tables.length < 2) return;
    const { fileName, to } = this.#request;
    const names = tables.map((table) => this.#nameOf(table));
    throw new Failure(
      'usage',
      `${fileName} holds several types of record (${names.join(', ')}), and ${to} holds one\n` +
        `Choose with --record ${names[0]}, or get a file for each with --out FOLDER/`,
    );
  }

  async #open(table: Table): Promise<void> {
    const { intoFolder, out } = this.#request;
    const output = await openOutput(intoFolder ? this.#pathInFolder(table) : out, this.#context);
    this.#parts.set(table, { output, rows: 0 });
    await this.#converter.open(table, output.write);
  }

  #pathInFolder(table: Table): string {
    const { out = '', fileName, to } = this.#request;
    if (mkdirSync(out, { recursive: true }) !== undefined) this.#context.scratch.addIfEmpty(out);
    return join(out, `${parse(fileName).name}.${this.#nameOf(table)}.${to}`);
  }
}
