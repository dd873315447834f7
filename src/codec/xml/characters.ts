import { sequenceLength } from '../types/foreign-text.ts';
import { XmlFault } from './names.ts';

/** What a run of character data holds. */
export const HAS_CONTENT = 1;
export const HAS_FOREIGN = 2;
/** References or carriage returns, so that its bytes are not its value. */
export const NEEDS_DECODING = 4;

const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const REFERENCE = /^&(?:amp|lt|gt|quot|apos|#(\d+)|#x([\da-fA-F]+));/;
const LONGEST_REFERENCE = 32;

export function isXmlCharacter(point: number): boolean {
  if (point < 32) return point === 9 || point === 10 || point === 13;
  return point < 0xd800 || (point >= 0xe000 && point <= 0xfffd) || (point >= 0x10000 && point <= 0x10ffff);
}

/** The length of the reference at `at`, or 0 if more data may complete it. */
export function referenceLength(b: Buffer, at: number, end: number): number {
  if (b[at + 1] === 97 && b[at + 2] === 109 && b[at + 3] === 112 && b[at + 4] === 59 && at + 4 < end) return 5;
  const text = b.toString('latin1', at, Math.min(at + LONGEST_REFERENCE, end));
  const [reference, decimal, hex] = REFERENCE.exec(text) ?? [];
  if (!reference && at + LONGEST_REFERENCE > end && !/[;<\s]/.test(text)) return 0;
  if (!reference) throw new XmlFault(at, 'This & starts no reference that XML knows; write &amp; for an ampersand');
  if ((decimal ?? hex) && !isXmlCharacter(decimal ? Number(decimal) : Number.parseInt(hex!, 16)))
    throw new XmlFault(at, 'This reference is to a character that XML does not allow');
  return reference.length;
}

/** The length of the character at `at`, which is a control or is not ASCII; or 0 if more data may complete it. */
export function characterLength(b: Buffer, at: number, end: number, encoding: string, transcoded: boolean): number {
  const first = b[at]!;
  if (first < 128) throw new XmlFault(at, `XML does not allow the control character ${first}`);
  const length = sequenceLength(b, at);
  if (at + (length || 4) > end) return 0;
  const last = first === 0xef && b[at + 1] === 0xbf ? b[at + 2]! : 0;
  if (length === 0 || (transcoded && last === 0xbd)) {
    const message = `These bytes are not valid ${encoding}; name the right encoding in the XML declaration, or set \`encoding\` in the layout`;
    throw new XmlFault(at, message, 'wrong-encoding');
  }
  if (last > 0xbd) throw new XmlFault(at, 'XML does not allow this character');
  return length;
}

export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

/** `name` is what stands between & and ;. */
function referredTo(name: string): string {
  if (name[0] !== '#') return ENTITIES[name]!;
  return String.fromCodePoint(name[1] === 'x' ? Number.parseInt(name.slice(2), 16) : Number(name.slice(1)));
}

/** Text whose references are already known to be sound. */
export function resolveReferences(text: string): string {
  let resolved = '';
  let from = 0;
  for (let at = text.indexOf('&'); at >= 0; at = text.indexOf('&', from)) {
    const end = text.indexOf(';', at);
    resolved += text.slice(from, at) + referredTo(text.slice(at + 1, end));
    from = end + 1;
  }
  return resolved + text.slice(from);
}
