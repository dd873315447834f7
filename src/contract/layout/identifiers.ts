import type { Field } from '../model.ts';
import { type Context, isField, type RecordDraft } from './draft.ts';

/** A constant at a place that never varies: a column of a fixed-width record, or a cell of a delimited one. */
interface Anchor {
  readonly field: Field;
  readonly at: number;
  readonly texts: readonly string[];
}

function anchorsOf(record: RecordDraft, fixed: boolean): Anchor[] {
  const anchors: Anchor[] = [];
  let cell = 0;
  for (const item of record.items) {
    if (item.source.value !== undefined || (item.source.redefines && !fixed)) continue;
    if (!fixed && (!isField(item) || item.source.when)) break;
    const at = cell++;
    if (!isField(item) || !item.model.constants || item.source.when) continue;
    const { location, constants, spelling } = item.model;
    const pad = (text: string): string =>
      text[spelling.align === 'left' ? 'padEnd' : 'padStart'](Number(location.width), spelling.pad);
    if (!fixed) item.model.location.start = at;
    if (location.start !== undefined)
      anchors.push({ field: item.model, at: location.start, texts: fixed ? constants.map(pad) : constants });
  }
  return anchors;
}

/** Whether no record can hold both. */
function exclusive(a: Anchor, b: Anchor, fixed: boolean): boolean {
  const differ = (x: string, y: string): boolean =>
    fixed
      ? [...x].some((character, i) => character !== ([...y][a.at + i - b.at] ?? character))
      : a.at === b.at && x !== y;
  return a.texts.every((x) => b.texts.every((y) => differ(x, y)));
}

/** Picks the fewest leading constants that tell each type from the rest, and reports types that nothing tells apart. */
export function chooseIdentifiers(drafts: readonly RecordDraft[], { document, source }: Context): void {
  const fixed = source.format === 'fixed';
  const records = drafts.filter((record) => record.model.repeatOf === undefined);
  const anchors = records.map((record) => anchorsOf(record, fixed));
  const needed = records.map((): number => (records.length > 1 ? 1 : 0));

  records.forEach((record, i) => {
    records.slice(0, i).forEach((other, j) => {
      const mine = anchors[i]!.findIndex((a) => anchors[j]!.some((b) => exclusive(a, b, fixed)));
      if (mine >= 0) {
        needed[i] = Math.max(needed[i]!, mine + 1);
        needed[j] = Math.max(needed[j]!, anchors[j]!.findIndex((b) => exclusive(anchors[i]![mine]!, b, fixed)) + 1);
      } else if (record.model.otherwise !== other.model.otherwise) {
        const first = record.model.otherwise ? j : i;
        if (!records[first]!.source.when) needed[first] = anchors[first]!.length;
        if (!records[first]!.source.when && !needed[first]) {
          document.report(
            records[first]!.path,
            `\`${records[first]!.model.name}\` needs a constant (\`is\`) or a \`when\``,
            'key',
          );
        }
      } else if (record.model.otherwise && !other.source.when) {
        needed[j] = anchors[j]!.length;
        if (
          anchors[j]!.every((a) =>
            anchors[i]!.some((b) => a.at === b.at && b.texts.every((text) => a.texts.includes(text))),
          )
        ) {
          const advice = '`otherwise` types are tried in order, so put the more particular one first';
          document.report(
            record.path,
            `\`${other.model.name}\` would take every \`${record.model.name}\` record; ${advice}`,
            'key',
          );
        }
      } else if (!record.model.otherwise && (!record.source.when || !other.source.when)) {
        const [general, special] =
          anchors[i]!.length + Number(Boolean(record.source.when)) <= anchors[j]!.length
            ? [record, other]
            : [other, record];
        const advice = 'give each a constant (`is`) that the other cannot hold, or mark this one `otherwise: true`';
        document.report(
          general.path,
          `\`${general.model.name}\` cannot be told apart from \`${special.model.name}\`; ${advice}`,
          'key',
        );
      }
    });
  });
  records.forEach((record, i) => {
    record.model.identifiers = anchors[i]!.slice(0, needed[i]).map((anchor) => anchor.field);
  });
}
