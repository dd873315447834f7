import { posix } from 'node:path';
import { type NumberFormat, styleFormats } from './formats.ts';
import { parsePart } from './part.ts';
import { sharedStrings, unescaped } from './strings.ts';
import { damaged, Unreadable } from './unreadable.ts';
import type { Zip } from './zip.ts';

export interface Sheet {
  readonly name: string;
  readonly part: string;
  readonly visible: boolean;
}

/** What a workbook's sheets share. */
export interface Book {
  readonly zip: Zip;
  readonly sheets: readonly Sheet[];
  readonly strings: readonly string[];
  readonly formats: readonly NumberFormat[];
  readonly from1904: boolean;
  /** Programs that cannot calculate save 0 for each formula, and set this for the spreadsheet that opens the file. */
  readonly uncalculated: boolean;
}

interface Relation {
  readonly id: string;
  readonly type: string;
  readonly part: string;
}

const isTrue = (flag: string | undefined): boolean => flag === '1' || flag === 'true';

async function relationsOf(zip: Zip, part: string): Promise<Relation[]> {
  const folder = posix.dirname(part);
  const list = posix.join(folder, '_rels', `${posix.basename(part)}.rels`);
  const relations: Relation[] = [];
  if (!zip.has(list)) return relations;
  await parsePart(zip, list, {
    open(name, { Id = '', Type = '', Target = '' }) {
      if (name === 'Relationship')
        relations.push({ id: Id, type: posix.basename(Type), part: posix.resolve('/', folder, Target).slice(1) });
    },
  });
  return relations;
}

const partOf = (relations: readonly Relation[], wanted: string): string | undefined =>
  relations.find(({ type }) => type === wanted)?.part;

export async function readBook(zip: Zip): Promise<Book> {
  const main = partOf(await relationsOf(zip, ''), 'officeDocument');
  const relations = main?.endsWith('.xml') ? await relationsOf(zip, main) : [];
  if (!main || !partOf(relations, 'worksheet')) {
    throw new Unreadable(
      'binary-file',
      'The file is a zip archive, but not an .xlsx workbook; unpack it, or save it as .xlsx or CSV',
    );
  }

  const sheets: Sheet[] = [];
  let [from1904, uncalculated] = [false, false];
  await parsePart(zip, main, {
    open(element, attributes, parent) {
      if (element === 'workbookPr' && parent === 'workbook') from1904 = isTrue(attributes.date1904);
      if (element === 'calcPr') uncalculated = isTrue(attributes.fullCalcOnLoad);
      if (element !== 'sheet') return;
      const { name = '', state = 'visible' } = attributes;
      const [, own] = Object.entries(attributes).find(([key]) => key.endsWith(':id')) ?? [];
      const relation = relations.find(({ id }) => id === own);
      if (!relation) throw damaged(`the sheet ${name} is missing`, main);
      if (relation.type === 'worksheet')
        sheets.push({ name: unescaped(name), part: relation.part, visible: state === 'visible' });
    },
  });
  const [strings, styles] = [partOf(relations, 'sharedStrings'), partOf(relations, 'styles')];
  return {
    zip,
    sheets,
    // Some programs list a table of strings that they had no need to write.
    strings: strings && zip.has(strings) ? await sharedStrings(zip, strings) : [],
    formats: styles ? await styleFormats(zip, styles) : [],
    from1904,
    uncalculated,
  };
}
