import type { Document } from '../document.ts';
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

/** A record type, with how many of its first anchors a reader must test. */
interface Candidate {
  readonly record: RecordDraft;
  readonly anchors: readonly Anchor[];
  needed: number;
}

const labelOf = ({ record }: Candidate): string => `\`${record.model.name}\``;

/** True if a constant of each excludes the other. */
function partByConstants(later: Candidate, earlier: Candidate, fixed: boolean): boolean {
  for (const [mine, anchor] of later.anchors.entries()) {
    const theirs = earlier.anchors.findIndex((other) => exclusive(anchor, other, fixed));
    if (theirs < 0) continue;
    later.needed = Math.max(later.needed, mine + 1);
    earlier.needed = Math.max(earlier.needed, theirs + 1);
    return true;
  }
  return false;
}

/** Of two types that overlap, the one that is tried first must match in all its constants, unless it has a `when`. */
function partByOrder(later: Candidate, earlier: Candidate, document: Document): void {
  const first = earlier.record.model.otherwise && !later.record.model.otherwise ? later : earlier;
  if (first.record.source.when) return;
  first.needed = first.anchors.length;
  const isImplied = (a: Anchor): boolean =>
    later.anchors.some((b) => a.at === b.at && b.texts.every((text) => a.texts.includes(text)));
  if (!first.record.model.otherwise) {
    if (first.needed === 0)
      document.report(first.record.path, `${labelOf(first)} needs a constant (\`is\`) or a \`when\``, 'key');
  } else if (first.anchors.every(isImplied)) {
    const advice = '`otherwise` types are tried in order, so put the more particular one first';
    document.report(later.record.path, `${labelOf(first)} would take every ${labelOf(later)} record; ${advice}`, 'key');
  }
}

function refuseOverlap(later: Candidate, earlier: Candidate, document: Document): void {
  const tests = later.anchors.length + (later.record.source.when ? 1 : 0);
  const [general, special] = tests <= earlier.anchors.length ? [later, earlier] : [earlier, later];
  const advice = 'give each a constant (`is`) that the other cannot hold, or mark this one `otherwise: true`';
  document.report(
    general.record.path,
    `${labelOf(general)} cannot be told apart from ${labelOf(special)}; ${advice}`,
    'key',
  );
}

/** Picks the fewest leading constants that tell each type from the rest, and reports types that nothing tells apart. */
export function chooseIdentifiers(drafts: readonly RecordDraft[], { document, source }: Context): void {
  const fixed = source.format === 'fixed';
  const records = drafts.filter((record) => record.model.repeatOf === undefined);
  const least = records.length > 1 ? 1 : 0;
  const candidates = records.map((record): Candidate => ({ record, anchors: anchorsOf(record, fixed), needed: least }));
  for (const [at, later] of candidates.entries()) {
    for (const earlier of candidates.slice(0, at)) {
      if (partByConstants(later, earlier, fixed)) continue;
      const pair = [later.record, earlier.record];
      if (pair.some(({ model }) => model.otherwise)) partByOrder(later, earlier, document);
      else if (!pair.every((record) => record.source.when)) refuseOverlap(later, earlier, document);
    }
  }
  for (const { record, anchors, needed } of candidates)
    record.model.identifiers = anchors.slice(0, needed).map((anchor) => anchor.field);
}
