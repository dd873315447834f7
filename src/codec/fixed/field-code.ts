// The fast path of one fixed-width field, which lies from `p` up to `end`.
import type { Field, RecordType } from '../../contract/model.ts';
import { any, type Code, js, nothing } from '../../expression/code.ts';
import { byteOf } from '../dialect.ts';
import type { RecordCode } from '../record-code.ts';
import { holds } from '../types/pairs.ts';
import { textWindow } from '../types/text-code.ts';
import { codecs } from '../types/value.ts';

/** Whether widths count characters that may take several bytes. */
export function countsCharacters({ layout: { framing }, sink }: RecordCode): boolean {
  return framing.format === 'fixed' && framing.widths === 'characters' && sink.charset.family === 'utf-8';
}

export function padded(code: RecordCode, text: string, { location, spelling }: Field): string {
  const size = countsCharacters(code) ? [...text].length : code.sink.charset.encode(text)!.length;
  const padding = spelling.pad.repeat(Math.max(Number(location.width ?? size) - size, 0));
  return spelling.align === 'left' ? text + padding : padding + text;
}

/** `width` is in bytes, and undefined where only the record can tell it. */
export function fastPath(code: RecordCode, record: RecordType, field: Field, width?: number): Code | undefined {
  const setting = code.setting(record, field);
  const codec = codecs[field.type.kind];
  const { align, pad } = field.spelling;
  if (width !== undefined && !field.name && (field.constants || field.mustBeBlank)) {
    const texts = (field.constants ?? ['']).map((text) => setting.charset.encode(padded(code, text, field))!);
    return js`if (!${any(texts.map((bytes) => holds(js`p`, 0, bytes)))}) break fast;`;
  }
  if (field.type.kind === 'text') return textWindow(field, width, setting);
  const window = width === undefined ? undefined : codec.window?.(field, width, setting);
  const scan = window || pad !== ' ' || field.spelling.signApart ? undefined : codec.scan?.(field, setting, js`end`);
  if (!scan) return window;
  const blanks = js`while (q < end && b[q] === ${byteOf(setting.charset, ' ')}) q++;`;
  return js`q = p; ${align === 'right' ? blanks : nothing} ${scan} ${align === 'left' ? blanks : nothing}
    if (q !== end) break fast;`;
}
