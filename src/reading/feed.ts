import { type FileHandle, open } from 'node:fs/promises';
import type { Batch } from '../codec/batch.ts';
import { type Stretch, splitStep } from '../codec/decode.ts';
import { ZIP } from '../codec/foreign-content.ts';
import { fill, type Input, inputOf, prefixed } from '../codec/input.ts';
import { type OpenFile, openFile } from '../codec/open.ts';
import { decodeHere, type Feed } from '../codec/read.ts';
import type { Layout } from '../contract/model.ts';
import type { Finding } from '../finding/finding.ts';
import { DocumentCopy } from './document-copy.ts';
import { fileInput } from './jobs.ts';
import { decodeShared } from './ranges.ts';
import type { Source } from './source.ts';
import type { Workbook } from './workbook/workbook.ts';
import type { Workers } from './workers.ts';

/** Turns one source into batches: on workers if `workersFor` gives them for its size, and from a sheet if it is a workbook. */
export class SourceFeed implements Feed {
  private layout: Layout;
  private readonly source: Source;
  private readonly workersFor: (size: number) => Workers | undefined;
  private file?: FileHandle;
  private workbook?: Workbook;
  private pieces?: AsyncIterator<Uint8Array>;
  /** Set if the source is a file that workers can read at any position. */
  private size?: number;
  /** What has been read, where an XSD check will need it and the source may not give it again. */
  private copy?: DocumentCopy;

  constructor(layout: Layout, source: Source, workersFor: (size: number) => Workers | undefined) {
    this.layout = layout;
    this.source = source;
    this.workersFor = workersFor;
  }

  private async input(): Promise<Input> {
    if (!('path' in this.source)) {
      this.pieces = this.source.open()[Symbol.asyncIterator]();
      return inputOf(this.pieces);
    }
    const file = await open(this.source.path);
    this.file = file;
    const stats = await file.stat();
    if (stats.isFile()) this.size = stats.size;
    return async (into, from, to) => (await file.read(into, from, to - from, null)).bytesRead;
  }

  async open(): Promise<OpenFile> {
    let input = await this.input();
    const { framing, limits } = this.layout;
    const validates = framing.format === 'xml' && framing.xsd;
    if (validates && this.size === undefined) {
      this.copy = new DocumentCopy(limits.xsdBytes);
      input = this.copy.through(input);
    } else if (validates && this.size! > limits.xsdBytes) {
      const { tooLargeToValidate } = await import('./xsd.ts');
      return { ...(await openFile(this.layout, input)), findings: [tooLargeToValidate(this.layout)] };
    }
    const signature = Buffer.alloc(ZIP.length);
    const whole = prefixed(signature.subarray(0, await fill(input, signature, 0, ZIP.length)), input);
    if (this.layout.framing.format !== 'delimited' || !signature.equals(ZIP)) return openFile(this.layout, whole);
    const from = 'path' in this.source && this.size !== undefined ? this.source.path : whole;
    this.workbook = new (await import('./workbook/workbook.ts')).Workbook(this.layout);
    this.layout = this.workbook.layout;
    this.size = undefined;
    return this.workbook.open(from);
  }

  batches(whole: Stretch, input: Input): AsyncIterable<Batch> {
    const workers = this.size === undefined ? undefined : this.workersFor(this.size);
    // A file that cannot be split goes only to a worker with nothing else to do.
    return workers && (workers.unfinished < workers.size || splitStep(this.layout, whole.dialect) > 0)
      ? decodeShared(this.layout, whole, this.file!.fd, this.size!, workers)
      : decodeHere(this.layout, whole, input);
  }

  async lastFindings(): Promise<Finding[]> {
    if (this.workbook) return this.workbook.lastFindings;
    const { framing } = this.layout;
    if (framing.format !== 'xml' || !framing.xsd) return [];
    const { schemaFindings } = await import('./xsd.ts');
    const copy = this.copy ?? (await DocumentCopy.of(fileInput(this.file!.fd, 0), this.layout.limits.xsdBytes));
    return schemaFindings(this.layout, framing.xsd, copy.bytes());
  }

  async close(): Promise<void> {
    await this.workbook?.close();
    await this.pieces?.return?.();
    await this.file?.close();
  }
}
