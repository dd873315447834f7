import { type Charset, charsetNamed } from '../contract/charset.ts';
import type { Layout } from '../contract/model.ts';

/** What a mark does in a number such as 1,234, where the file or the contract shows it. */
export type MarkRole = 'decimal' | 'group' | undefined;

/** How values are spelt in one file. */
export interface Habits {
  /** Whether people's other spellings are read too. */
  readonly loose: boolean;
  /** Whether values are padded to a width. */
  readonly padded: boolean;
  readonly dot: MarkRole;
  readonly comma: MarkRole;
  /** Whether the marks' roles are only what is usual for such a file. */
  readonly presumed: boolean;
  /** Whether values are the cells of a sheet, which may be marked with their kind. */
  readonly sheet?: boolean;
  readonly dateOrder?: 'day-first' | 'month-first';
}

/** A column of a file with a header row: a field's name, one that the layout lacks, or one with no name. */
export type Column = { readonly field: string } | 'unknown' | 'unnamed';

/** What the start of one file shows about how to read it. A reader is compiled for each layout and dialect. */
export interface Dialect {
  /** The encoding of the bytes that the reader sees, which is UTF-8 if the file was transcoded on its way in. */
  readonly encoding: string;
  readonly transcoded: boolean;
  readonly fileEncoding: string;
  readonly newline: number;
  /** Whether records follow each other with no line ends. */
  readonly unbroken: boolean;
  /** Whether a line end inside a cell leaves the line number alone, as in a sheet. */
  readonly rowsAreLines: boolean;
  readonly separator: string;
  readonly columns?: readonly Column[];
  /** The header row's bytes, as Latin-1. */
  readonly headerRow?: string;
  readonly habits: Habits;
}

/** The dialect of a file exactly as the layout describes it, which is also how it is written. */
export function plainDialect(layout: Layout, fileEncoding = layout.encoding): Dialect {
  const { framing } = layout;
  const { family, name } = charsetNamed(fileEncoding)!;
  const inPlace = { fixed: ['extended', 'ebcdic', 'multibyte'], delimited: ['extended'], xml: [] }[
    framing.format
  ] as string[];
  const byCharacter = framing.format === 'fixed' && framing.widths === 'characters' && family === 'multibyte';
  const transcoded = family !== 'utf-8' && family !== 'ascii' && (byCharacter || !inPlace.includes(family));
  const encoding = transcoded ? 'utf-8' : name;
  const comma = layout.decimalMark === ',';
  return {
    encoding,
    transcoded,
    fileEncoding: name,
    newline: byteOf(charsetNamed(encoding)!, '\n'),
    unbroken: framing.format !== 'xml' && framing.lineEnd === 'none',
    rowsAreLines: false,
    separator: framing.format === 'delimited' ? framing.separator : '',
    habits: {
      loose: false,
      padded: framing.format === 'fixed',
      dot: comma ? 'group' : 'decimal',
      comma: comma ? 'decimal' : 'group',
      presumed: false,
      dateOrder: layout.dateOrder,
    },
  };
}

export const byteOf = (charset: Charset, character: string): number => charset.encode(character)![0]!;
export const decimalMarkOf = (habits: Habits): string => (habits.comma === 'decimal' ? ',' : '.');
