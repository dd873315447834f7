import { quoted } from '../../codec/judge/wording.ts';
import type { Opening } from '../../codec/opening.ts';
import { openingFault } from '../../codec/opening-fault.ts';
import type { Finding } from '../../finding/finding.ts';
import { either } from '../../finding/nearest.ts';
import type { Sheet } from './book.ts';
import { Unreadable } from './unreadable.ts';

export interface Choice {
  readonly sheet: Sheet;
  readonly warnings: readonly Finding[];
}

const namesOf = (sheets: readonly Sheet[]): string => either(sheets.map(({ name }) => quoted(name)));

export function sheetNamed(sheets: readonly Sheet[], wanted: string): Choice {
  const sheet = sheets.find(({ name }) => name.trim().toLowerCase() === wanted.trim().toLowerCase());
  if (sheet) return { sheet, warnings: [] };
  throw new Unreadable('sheet', `The workbook has no sheet ${quoted(wanted)}; set \`sheet\` to ${namesOf(sheets)}`);
}

function hasMostColumns({ dialect: { columns = [] } }: Opening): boolean {
  return 2 * columns.filter((column) => typeof column === 'object').length > columns.length;
}

/** The one visible sheet that the layout fits; or else the one that comes near, whose findings will say what is wrong. */
export async function onlySheet(sheets: readonly Sheet[], open: (sheet: Sheet) => Promise<Opening>): Promise<Choice> {
  const visible = sheets.filter((sheet) => sheet.visible);
  if (visible.length === 1) return { sheet: visible[0]!, warnings: [] };
  const [fitting, near, filled]: [Sheet[], Sheet[], Sheet[]] = [[], [], []];
  for (const sheet of visible) {
    const opening = await open(sheet);
    if (opening.findings.some(({ code }) => code === 'empty-file')) continue;
    filled.push(sheet);
    if (opening.findings.every(({ severity }) => severity !== 'error')) fitting.push(sheet);
    else if (hasMostColumns(opening)) near.push(sheet);
  }
  const candidates = [fitting, near, filled, visible.slice(0, 1)].find((some) => some.length > 0) ?? [];
  const [sheet] = candidates;
  if (!sheet || candidates.length > 1) {
    const trouble = fitting.length ? 'Several sheets fit' : 'No visible sheet fits';
    throw new Unreadable('sheet', `${trouble} the layout; set \`sheet\` to ${namesOf(sheet ? candidates : sheets)}`);
  }
  const passedOver = (other: Sheet): Finding => ({
    ...openingFault(
      'sheet',
      `The sheet ${quoted(other.name)} has only some of the layout's columns, and is not read; set \`sheet\` to choose one`,
      null,
    ),
    severity: 'warning',
  });
  return { sheet, warnings: near.filter((other) => other !== sheet).map(passedOver) };
}
