// The tokens that start <? or <!.
import { XmlFault } from './names.ts';
import type { Scanner } from './scanner.ts';
import { CDATA, GT, NEED_MORE, OTHER } from './tokens.ts';

const DECLARATION =
  /^<\?xml\s+version\s*=\s*(["'])1\.\d+\1(\s+encoding\s*=\s*(["'])[A-Za-z][\w.-]*\3)?(\s+standalone\s*=\s*(["'])(yes|no)\5)?\s*\?>$/;

function instruction(scanner: Scanner, start: number, first: boolean): number {
  const { b, view, end } = scanner;
  const target = scanner.names.at(b, view, start + 2, end);
  const after = target ? scanner.through(start + 2, '?>') : -1;
  if (!target || after < 0) return NEED_MORE;
  if (target.text.toLowerCase() === 'xml') {
    if (!first) throw new XmlFault(start, 'An XML declaration must be the very first thing in the file');
    if (!DECLARATION.test(b.toString('latin1', start, after)))
      throw new XmlFault(start, 'The XML declaration is not well-formed');
  }
  if (target.prefix) throw new XmlFault(start, 'The name of a processing instruction cannot hold a colon');
  if (b[start + 2 + target.length]! > 32 && after !== start + 4 + target.length)
    throw new XmlFault(start, 'A blank must follow this name');
  scanner.after = after;
  return OTHER;
}

function comment(scanner: Scanner, start: number): number {
  const dashesEnd = scanner.through(start + 4, '--');
  if (dashesEnd < 0 || dashesEnd >= scanner.end) return NEED_MORE;
  if (scanner.b[dashesEnd] !== GT) throw new XmlFault(dashesEnd - 2, 'A comment cannot hold --');
  scanner.after = dashesEnd + 1;
  return OTHER;
}

/** `first` is whether nothing comes before it in the file. */
export function readMarkup(scanner: Scanner, start: number, first: boolean): number {
  const opening = scanner.b.toString('latin1', start, Math.min(start + 9, scanner.end));
  if (opening.startsWith('<?')) return instruction(scanner, start, first);
  if (opening.startsWith('<!--')) return comment(scanner, start);
  if (opening.length < 9) return NEED_MORE;
  if (opening.toUpperCase() === '<!DOCTYPE') {
    const message = 'A DOCTYPE is refused, since it can pull in other files or swell without end; remove it';
    throw new XmlFault(start, message, 'doctype');
  }
  if (opening !== '<![CDATA[' || scanner.nesting.depth === 0)
    throw new XmlFault(start, 'This is neither a comment nor CDATA inside an element');
  scanner.after = scanner.through(start + 9, ']]>');
  return scanner.after < 0 ? NEED_MORE : CDATA;
}
