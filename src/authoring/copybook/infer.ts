import { basename, extname } from 'node:path';
import { charsetNamed } from '../../contract/charset.ts';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { Names } from '../names.ts';
import type { LayoutSketch, RecordSketch } from '../sketch.ts';
import type { Entry } from './clauses.ts';
import { elementaryIn, hasCounter, recordsOf } from './entries.ts';
import { FieldList } from './fields.ts';
import { tellApart } from './record-types.ts';
import { sizeOf, storageOf } from './storage.ts';
import { refuse, wordsOf } from './words.ts';

/** What a copybook does not say about its files. */
export interface CopybookOptions {
  readonly encoding?: string;
  readonly framing?: 'fixed' | 'lines' | 'rdw';
  readonly occurs?: 'reserved' | 'variable';
  /** The one 01 level to keep. */
  readonly record?: string;
}

const MAINFRAME_ENCODING = 'cp037';
const FRAMING_GUESSES = {
  fixed: 'Records follow one another with nothing between them. The others are --framing lines and --framing rdw.',
  lines: 'Each record is a line. The others are --framing fixed and --framing rdw.',
};
const OCCURS_GUESSES = {
  reserved: 'A table that depends on a count always takes the room for its maximum. The other is --occurs variable.',
  variable: 'A table that depends on a count takes only the room that it uses. The other is --occurs reserved.',
};

/** Whether text has entries of COBOL: a level and a name, and then a picture or a period. */
export const looksLikeCopybook = (text: string): boolean =>
  /^(?:\d{6})?\s*(?:0?1\s+[\w-]+\s*\.(?:\s|$)|\d\d\s+[\w-]+\s+PIC(?:TURE)?\s[^\n]*\.(?:\s|$))/im.test(text);

function chosenRecords(file: string, text: string, wanted: string | undefined): Entry[] {
  const records = recordsOf(wordsOf(file, text));
  if (records.length === 0) throw new Failure('usage', `${file} describes no record`);
  const chosen = records.filter(
    ({ name }) => wanted === undefined || name === wanted.toUpperCase().replaceAll('_', '-'),
  );
  const names = records.flatMap(({ name }) => name ?? []);
  if (chosen.length === 0)
    throw new Failure('usage', `${file} has no 01 level \`${wanted}\`${suggestion(wanted!, names)}`);
  for (const { occurs, at } of chosen)
    if (occurs) refuse(at, 'a record cannot have OCCURS; put the table at a lower level');
  return chosen;
}

function sketchRecords(entries: readonly Entry[], stem: string, bigEndian: boolean, reserved: boolean): RecordSketch[] {
  const settings = { bigEndian, reserved, recordNames: new Names(['file', 'previous']), conditionNames: new Names() };
  const lists = entries.map((entry) => new FieldList(settings.recordNames.claim(entry.name ?? stem), entry, settings));
  const records = lists.map(({ name, items }, i) => ({
    name,
    keys: {},
    fields: items,
    guesses: [],
    notes: entries[i]!.conditions.filter(({ level }) => level === 66).map(
      (alias) => `${alias.name} renames ${alias.values.join(' ')}, and needs no field of its own.`,
    ),
  }));
  if (records.length > 1)
    tellApart(
      records,
      lists.map(({ placed }) => placed),
    );
  return records;
}

/** The layout of the files that a copybook describes. What it cannot read is refused with its line. */
export function sketchCopybook(file: string, text: string, options: CopybookOptions = {}): LayoutSketch {
  const entries = chosenRecords(file, text, options.record);
  const { encoding = MAINFRAME_ENCODING } = options;
  const charset = charsetNamed(encoding);
  if (!charset) throw new Failure('usage', `unknown encoding \`${encoding}\`; cp037, cp500 and ascii are usual`);
  const mainframe = charset.family === 'ebcdic';
  const raw = entries.flatMap(elementaryIn).find((entry) => storageOf(entry).holds === 'raw');
  if (raw && options.framing === 'lines')
    refuse(raw.at, 'the bytes of this number can look like a line end; use --framing fixed or --framing rdw');
  const usualFraming = mainframe || raw ? 'fixed' : 'lines';
  const framing = options.framing ?? usualFraming;
  const occurs = options.occurs ?? (framing === 'fixed' ? 'reserved' : 'variable');
  const counted = entries.some(hasCounter);
  const lengths = entries.map(sizeOf);
  const length = counted && occurs === 'variable' ? undefined : Math.max(...lengths);
  const padded = framing === 'fixed' && length !== undefined && new Set(lengths).size > 1;
  const framingKeys = {
    fixed: { line_end: 'none', record_length: length },
    lines: { line_end: 'lf' },
    rdw: { length_prefix: 'rdw' },
  };

  const settings = [
    { keys: { description: `Inferred from the copybook ${basename(file)}.`, format: 'fixed' }, guesses: [] },
    {
      keys: { encoding },
      guesses: options.encoding ? [] : ['The file is in the EBCDIC of the United States. --encoding sets another.'],
    },
    {
      keys: framingKeys[framing],
      guesses: [
        ...(options.framing ? [] : [FRAMING_GUESSES[usualFraming]]),
        ...(counted && !options.occurs ? [OCCURS_GUESSES[occurs]] : []),
        ...(padded
          ? ['Shorter records are filled with blanks to the longest. If they are not, remove `record_length`.']
          : []),
      ],
    },
    {
      keys: { defaults: { text: { optional: true } } },
      guesses: ['Text may be blank, and a number may not. Give a number `optional: true` to read blanks as empty.'],
    },
  ];
  return { settings, records: sketchRecords(entries, basename(file, extname(file)), mainframe, occurs === 'reserved') };
}
