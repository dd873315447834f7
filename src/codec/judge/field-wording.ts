import { isUtf8 } from 'node:buffer';
import type { Field, Layout, Message } from '../../contract/model.ts';
import { valueText } from '../../expression/value.ts';
import type { FindingCode } from '../../finding/codes.ts';
import { either, nearest } from '../../finding/nearest.ts';
import { type Dialect, decimalMarkOf } from '../dialect.ts';
import { shownText } from '../types/cell-mark.ts';
import { Fault } from '../types/field-type.ts';
import { codecs, readValue } from '../types/value.ts';
import type { Words } from './parts.ts';
import { FIELD_FAULTS, MASK, quoted, shortened } from './wording.ts';

/** Fills in one of the contract's own messages. With `wary`, every value in it is masked. */
export type OwnWording = (message: Message, found: string, wary: boolean) => string;

/** Words the fault of one field: what was expected, what was found and the likely cause. */
export class FieldWording {
  private readonly layout: Layout;
  private readonly dialect: Dialect;
  private readonly word: OwnWording;
  private readonly usual = new Map<Field, string>();

  constructor(layout: Layout, dialect: Dialect, word: OwnWording) {
    this.layout = layout;
    this.dialect = dialect;
    this.word = word;
  }

  explain(
    field: Field,
    code: FindingCode,
    text: string,
    secret: boolean,
    bytes?: Buffer,
    column?: number | null,
  ): Words {
    const [name = ''] = field.location.columns;
    const label =
      name && name !== field.name && this.dialect.columns
        ? `${field.name} (column ${name})`
        : (field.name ?? `The area at column ${column}`);
    const own = field.messages[code] ?? field.messages.any;
    const found = secret && text ? MASK : code === 'cut' ? shownText(text) : shortened(text);
    if (code === 'required')
      return {
        message: own ? this.word(own, '', secret) : `${label} is required, and has no value`,
        expected: this.expected(field, code),
        found: 'nothing',
      };
    const cause = this.cause(field, code, text, bytes);
    const told =
      cause && !(secret && code !== 'wrong-encoding' && (/\d/.test(cause) || code === 'code')) ? cause : undefined;
    const message =
      own && code !== 'cut'
        ? this.word(own, found, secret)
        : `${label} ${FIELD_FAULTS[code]}: ${quoted(found)}${told ? `; ${told}` : ''}`;
    return { message, expected: this.expected(field, code), found, cause: told };
  }

  private expected(field: Field, code: FindingCode): string {
    if (code === 'wrong-encoding') return `text in ${this.layout.encoding}`;
    if (field.codes && code !== 'cut') return either(field.codes.map((value) => valueText(value, field.type)));
    if (code === 'pattern') return `text that matches ${field.pattern}`;
    if (!this.usual.has(field)) this.usual.set(field, codecs[field.type.kind].expected(field, this.dialect.habits));
    return this.usual.get(field)!;
  }

  private cause(field: Field, code: FindingCode, text: string, bytes?: Buffer): string | undefined {
    if (code === 'wrong-encoding') {
      const likely =
        bytes && isUtf8(bytes) && !this.dialect.transcoded
          ? 'UTF-8, so set `encoding: utf-8`'
          : 'another encoding, so set `encoding`, as in `encoding: windows-1252`';
      return `the layout says ${this.layout.encoding}, and the file seems to be in ${likely}`;
    }
    if (code === 'malformed') return 'put the cell in quotes and double those inside it, or set `bare_quotes: keep`';
    if (code === 'code') {
      const near = nearest(text, field.codes!.map(String));
      return near && field.type.kind === 'text' && text.length > 2 ? `did you mean ${near}?` : undefined;
    }
    const again = readValue(text, field, this.dialect.habits);
    if (again instanceof Fault && again.cause) return again.cause;
    if (code === 'bad-number') return this.numberCause(field, text);
    return code === 'pattern' && /^\d+$/.test(text) && this.dialect.habits.loose && /^\\d\{\d+\}$/.test(field.pattern!)
      ? 'a spreadsheet may have dropped its leading zeros'
      : undefined;
  }

  private numberCause({ type, spelling }: Field, text: string): string | undefined {
    const { habits } = this.dialect;
    if (habits.padded && /^\S+ +$/.test(text)) return 'it is not aligned right';
    if (habits.padded && /^ +\S+$/.test(text))
      return spelling.align === 'left'
        ? 'it is not aligned left'
        : 'it is filled with blanks, and the layout has zeros';
    if (/^[-+]?[\d.,OIl]+$/.test(text) && /\d/.test(text) && /[OIl]/.test(text)) return 'a letter stands for a digit';
    const [, mark, decimals = ''] = /^[-+]?\d+([.,])(\d+)$/.exec(text) ?? [];
    if (!mark || type.scale === 0) return undefined;
    if (spelling.point === 'implied') return 'its decimal point is written out, and the layout implies it';
    if (mark === decimalMarkOf(habits)) return decimals.length < type.scale ? 'it has too few decimals' : undefined;
    return mark === ','
      ? 'it has a decimal comma, and the layout has a point'
      : 'it has a decimal point, and the layout has a comma';
  }
}
