import { charsetNamed } from '../contract/charset.ts';
import type { Layout } from '../contract/model.ts';
import type { Finding } from '../finding/finding.ts';
import { type Dialect, plainDialect } from './dialect.ts';
import { foreignContent } from './foreign-content.ts';
import { asUtf8, fill, type Input, prefixed } from './input.ts';
import { quoted } from './judge/wording.ts';
import { SAMPLE_BYTES } from './limits.ts';
import { type Opening, openSample } from './opening.ts';
import { openingFault } from './opening-fault.ts';

export interface OpenFile extends Opening {
  /** Goes on from `start`. */
  readonly input: Input;
}

/** Room for a whole sample of each of many small files set off a full collection every few hundred. */
const SMALL_BYTES = 32 << 10;

async function sampleOf(input: Input): Promise<Buffer> {
  const small = Buffer.allocUnsafe(SMALL_BYTES);
  const length = await fill(input, small, 0, SMALL_BYTES);
  if (length < SMALL_BYTES) return small.subarray(0, length);
  const sample = Buffer.concat([small], SAMPLE_BYTES);
  return sample.subarray(0, await fill(input, sample, length, SAMPLE_BYTES));
}

/** An XML document names its own encoding, by its first bytes or in its declaration. */
function declaredEncoding(sample: Buffer, layout: Layout): string | Finding {
  const opening = sample.toString('hex', 0, 4);
  if (/^(fffe|3c00)/.test(opening)) return 'utf-16le';
  if (/^(feff|003c)/.test(opening)) return 'utf-16be';
  if (opening.startsWith('efbbbf')) return 'utf-8';
  const [, name] = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)["']/.exec(sample.toString('latin1', 0, 200)) ?? [];
  const charset = charsetNamed(name ?? layout.encoding);
  if (charset && (name === undefined || (charset.family !== 'wide' && charset.family !== 'ebcdic')))
    return charset.name;
  return openingFault(
    'wrong-encoding',
    `The XML declaration says ${quoted(name!)}, which ${charset ? 'these bytes are not' : 'is no known encoding'}; mend the declaration`,
  );
}

/** Reads the start of a file and works out its dialect. `adapt` changes the plain one, for a source that is no text file. */
export async function openFile(layout: Layout, raw: Input, adapt: Partial<Dialect> = {}): Promise<OpenFile> {
  let sample = await sampleOf(raw);
  let rest = raw;
  const encoding = layout.framing.format === 'xml' ? declaredEncoding(sample, layout) : layout.encoding;
  const dialect = { ...plainDialect(layout, typeof encoding === 'string' ? encoding : undefined), ...adapt };
  const refusal =
    typeof encoding !== 'string'
      ? encoding
      : dialect.transcoded && sample.length
        ? foreignContent(sample, encoding)
        : undefined;
  if (refusal) return { dialect, start: 0, line: 1, findings: [refusal], input: raw };
  if (dialect.transcoded) {
    rest = asUtf8(prefixed(sample, raw), dialect.fileEncoding);
    sample = await sampleOf(rest);
  }
  const opening = openSample(sample, sample.length < SAMPLE_BYTES, layout, dialect);
  return { ...opening, input: prefixed(sample.subarray(opening.start), rest) };
}
