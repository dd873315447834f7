// The fast path. It expects the tag that came in the same place last time, and leaves all else to the scanner.
import type { Batch } from '../batch.ts';
import { MAX_BATCH_RECORDS } from '../decoder.ts';
import type { Elements } from './elements.ts';
import type { Match } from './matcher.ts';
import type { Name } from './names.ts';
import { LT, SLASH } from './tokens.ts';

/** 1 for printable ASCII that stands for itself in text. */
const LITERAL = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte >= 32 && byte < 128 && !'<&]'.includes(String.fromCharCode(byte))),
);
const NO_ATTRIBUTES = [] as const;

/** Takes a whole element such as `<Cd>PRCD</Cd>`, and gives where it ends; or -1. */
function leaf(elements: Elements, name: Name, match: Match, start: number, line: number): number {
  const { b, view, end } = elements.scanner;
  const from = start + name.opening.length;
  let to = from;
  while (LITERAL[b[to]!] === 1) to++;
  const after = to + name.closing.length;
  if (!name.closing.isAt(view, to, end) || after - start > elements.recordBytes) return -1;
  const { records } = elements;
  const { texts } = match;
  elements.frame.pass(match);
  for (let i = 0; i < texts.length; i++) records.fill(texts[i]!, view, from, to, true, undefined, line);
  return after;
}

function opening(elements: Elements, start: number, line: number): number {
  const { frame, scanner } = elements;
  const { nesting } = scanner;
  const name = frame.child ? frame.child.follower : frame.match.firstInside;
  if (name === undefined || name.scope !== nesting.scope || nesting.isDeepest) return -1;
  const match = frame.match.children[name.term.id];
  if (match === undefined || !name.opening.isAt(scanner.view, start, scanner.end)) return -1;
  if (elements.isStray(match) || elements.isMisplaced(match) || elements.comesAgain(match)) return -1;
  if (match.isLeaf) return leaf(elements, name, match, start, line);
  if (match.opens >= 0 || match.texts.length + match.names.length > 0) return -1;
  nesting.enter(name, NO_ATTRIBUTES, scanner.b, start);
  elements.descend(match);
  return start + name.opening.length;
}

function closing(elements: Elements, start: number, line: number): number {
  const { nesting, view, end } = elements.scanner;
  const { closing: tag } = nesting.innermost!;
  if (!tag.isAt(view, start, end)) return -1;
  elements.close(start + tag.length, line);
  return start + tag.length;
}

/** Moves `batch.used` past blanks between tags, tags with no attribute, and the plain text between two of those. */
export function passPlainTags(elements: Elements, batch: Batch, stop: number): void {
  const { b, nesting, newline } = elements.scanner;
  if (elements.isTaking || batch.count >= MAX_BATCH_RECORDS) return;
  while (nesting.depth > 0) {
    let { used: at, lines } = batch;
    for (let byte = b[at]; byte === 32 || byte === 10 || byte === 13 || byte === 9; byte = b[++at])
      if (byte === newline) lines++;
    if (b[at] !== LT || at >= stop || at - batch.used > elements.recordBytes) return;
    batch.used = at;
    batch.lines = lines;
    const after = b[at + 1] === SLASH ? closing(elements, at, lines) : opening(elements, at, lines);
    if (after < 0) return;
    batch.used = after;
  }
}
