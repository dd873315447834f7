import type { FixedFraming, Layout, LengthPrefix } from '../../contract/model.ts';
import { type Code, js } from '../../expression/code.ts';
import { byteOf } from '../dialect.ts';
import { bytesAt } from '../types/digits.ts';
import type { Encoder } from './encoder.ts';
import { FixedRecordCode, fixedTools } from './fixed-code.ts';
import { FixedFields } from './fixed-fields.ts';
import { LineCode } from './line-code.ts';
import type { Output } from './output.ts';

/** Fills in the prefix that stands before the record from `start` up to `end`. Gives false if its length does not fit. */
function putPrefix(
  output: Output,
  { form, width, size, includesItself }: LengthPrefix,
  start: number,
  end: number,
): boolean {
  const length = end - start + (includesItself ? size : 0);
  if (length >= (form === 'digits' ? 10 : 256) ** width) return false;
  const prefix = output.bytes.subarray(start - size, start).fill(0);
  if (form === 'digits') prefix.set(output.charset.encode(String(length).padStart(width, '0'))!);
  else prefix[form === 'big-endian' ? 'writeUIntBE' : 'writeUIntLE'](length, 0, width);
  return true;
}

export function fixedEncoder(layout: Layout, output: Output): Encoder {
  const { lineEnd, prefix, filler, recordLength = 0 } = layout.framing as FixedFraming;
  const ending = output.charset.encode({ lf: '\n', crlf: '\r\n', none: '' }[lineEnd])!;
  const code = new LineCode(layout, output);
  const fields = new FixedFields(layout, output);
  const tools = fixedTools(code, fields);
  const closing = prefix
    ? js`if (!${putPrefix}(${output}, ${prefix}, start, o))
        ${output}.report(type, row, 'overflow', 'This record is too long for its length prefix');`
    : js`${bytesAt(0, ending)} o += ${ending.length};`;
  const frame = (write: Code): Code =>
    js`const start = o += ${prefix?.size ?? 0};
      if (${fields.byCharacter} || ${fields}.blanked < start) ${fields}.blanked = start;
      ${write} ${closing}`;
  const { reset, encode } = code.compile((record) => new FixedRecordCode(tools, record).steps(), frame);
  let written = 0;
  return {
    start: reset,
    encode(batch) {
      fields.blanked = output.length;
      written = encode(batch);
    },
    finish() {
      for (; filler && written % filler.block !== 0; written++) {
        const start = output.length + (prefix?.size ?? 0);
        output.length = output.put(
          start,
          Buffer.concat([Buffer.alloc(recordLength, byteOf(output.charset, filler.character)), ending]),
        );
        if (prefix) putPrefix(output, prefix, start, output.length);
      }
    },
  };
}
