import { mkdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { Batch } from '../../codec/batch.ts';
import type { Layout, RecordType } from '../../contract/model.ts';
import type { Converter, OpenConverter } from '../../convert/converter.ts';
import { detailTypes } from '../../convert/details.ts';
import type { FormatName } from '../../convert/formats.ts';
import { jsonlConverter } from '../../convert/jsonl.ts';
import { type Lineage, lineageOfSeveral } from '../../convert/table.ts';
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
  readonly types: readonly RecordType[];
  readonly output: Output;
  readonly converter: Converter;
  rows: number;
}

/** Sends each record type to its output. An output opens at its first row, since only a file shows which types it has. */
export class Conversion {
  readonly #request: ConversionRequest;
  readonly #open: OpenConverter;
  readonly #context: Context;
  /** Whether one output takes every type, which only JSONL can. */
  readonly #mixed: boolean;
  readonly #wanted: readonly RecordType[];
  readonly #parts: Part[] = [];

  constructor(request: ConversionRequest, open: OpenConverter, context: Context) {
    const { layout, to, record, intoFolder } = request;
    this.#request = request;
    this.#open = open;
    this.#context = context;
    this.#mixed = to === 'jsonl' && record === undefined && !intoFolder;
    if (record) this.#wanted = [record];
    else this.#wanted = intoFolder || this.#mixed ? layout.records : detailTypes(layout);
  }

  async append(batch: Batch): Promise<void> {
    const opened = this.#parts.flatMap((part) => part.types);
    const fresh = this.#wanted.filter((type) => batch.rows[type.index]!.count > 0 && !opened.includes(type));
    if (!this.#mixed && !this.#request.intoFolder) this.#refuseSeveral([...opened, ...fresh]);
    for (const type of this.#mixed ? fresh.slice(0, 1) : fresh) await this.#openPart(type);
    for (const part of this.#parts) {
      for (const type of part.types) part.rows += batch.rows[type.index]!.count;
      await part.converter.append(batch);
    }
  }

  /** Completes every output before any takes its name. */
  async finish(): Promise<void> {
    if (this.#parts.length === 0) await this.#openPart(this.#wanted[0]!);
    for (const { converter } of this.#parts) await converter.finish();
    for (const { output } of this.#parts) await output.keep();
  }

  written(): Written[] {
    return this.#parts.map(({ output, types, rows }) => ({
      path: output.path,
      record: this.#mixed ? null : types[0]!.name,
      rows,
    }));
  }

  #refuseSeveral(types: readonly RecordType[]): void {
    if (types.length < 2) return;
    const { fileName, to } = this.#request;
    throw new Failure(
      'usage',
      `${fileName} holds several types of record (${types.map((type) => type.name).join(', ')}), and ${to} holds one\n` +
        `Choose with --record ${types[0]!.name}, or get a file for each with --out FOLDER/`,
    );
  }

  async #openPart(type: RecordType): Promise<void> {
    const { layout, intoFolder, out } = this.#request;
    const output = await openOutput(intoFolder ? this.#pathInFolder(type) : out, this.#context);
    const lineage: Lineage[] = intoFolder ? lineageOfSeveral(layout) : ['line'];
    const converter = this.#mixed
      ? jsonlConverter(layout, this.#wanted, output.write)
      : await this.#open({ layout, type, lineage }, output.write);
    this.#parts.push({ types: this.#mixed ? this.#wanted : [type], output, converter, rows: 0 });
  }

  #pathInFolder(type: RecordType): string {
    const { out = '', fileName, to } = this.#request;
    if (mkdirSync(out, { recursive: true }) !== undefined) this.#context.scratch.addIfEmpty(out);
    return join(out, `${parse(fileName).name}.${type.name}.${to}`);
  }
}
