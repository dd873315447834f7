// A copybook's text to its words, without comments, sequence numbers or line breaks.
import { ContractFailure, type Problem } from '../../finding/failure.ts';

export interface Word {
  /** In upper case, unless it is a literal. */
  readonly text: string;
  readonly place: Omit<Problem, 'message'>;
}

export function refuse({ place }: Word, message: string): never {
  throw new ContractFailure([{ ...place, message }]);
}

const INDICATOR = 6;
const CODE_END = 72;
const CARD = 80;
const WORD = /\*>.*|[A-Z]{0,2}(?:"(?:[^"]|"")*(?:"|$)|'(?:[^']|'')*(?:'|$))|(?:[^\s.,;]|[.,;](?=\S))+|\./gi;
const LISTING_CONTROL = /^\s*(EJECT|SKIP[123]|>>.*)\.?\s*$/i;

const isLiteral = (text: string): boolean => /^[A-Z]{0,2}["']/i.test(text);
const isOpen = (text: string): boolean => isLiteral(text) && !/^[A-Z]{0,2}("([^"]|"")*"|'([^']|'')*')$/i.test(text);

function expandTabs(line: string): string {
  return line.split('\t').reduce((left, right) => left.padEnd(left.length + 8 - (left.length % 8)) + right);
}

/** Columns 73 to 80 label the card. An entry that was indented past them, and plainly ends there, is kept whole. */
function withoutLabel(line: string, tabbed: boolean): string {
  const [code, label] = [line.slice(0, CODE_END), line.slice(CODE_END).trimEnd()];
  const runsOn = tabbed || label.endsWith('.') || label.length > CARD - CODE_END;
  return runsOn && !code.trimEnd().endsWith('.') ? line : code;
}

export function wordsOf(file: string, text: string): Word[] {
  const sources = text
    .replace(/^\uFEFF/, '')
    .replaceAll('\x1a', '')
    .split(/\r\n|\r|\n/);
  const lines = sources.map(expandTabs);
  // A level number where the sequence area would be shows that there is none.
  const free = lines.some((line) => /^ {0,5}\d\d? +[A-Z:]/i.test(line));
  const words: Word[] = [];

  for (const [i, source] of lines.entries()) {
    const indicator = free ? ' ' : source.charAt(INDICATOR);
    const start = free ? 0 : INDICATOR + 1;
    let code = (free ? source : withoutLabel(source, source !== sources[i])).slice(start);
    const isComment = /[*/Dd$]/.test(indicator) || /^\s*\*/.test(code) || (free && /^\d{6}\*/.test(code));
    if (isComment || source.startsWith('*') || LISTING_CONTROL.test(code)) continue;
    const at = (offset: number): Word['place'] => ({ file, line: i + 1, column: start + offset + 1, source });
    if (!/^[ -]?$/.test(indicator))
      refuse({ text: '', place: at(-1) }, 'expected a COBOL copybook, whose column 7 holds a blank, *, / or -');

    let carried = indicator === '-' ? words.pop() : undefined;
    if (carried) code = carried.text + code.trimStart().slice(Number(isOpen(carried.text)));
    for (const { 0: word, index } of code.matchAll(WORD)) {
      if (word.startsWith('*>')) break;
      words.push({ text: isLiteral(word) ? word : word.toUpperCase(), place: carried?.place ?? at(index) });
      carried = undefined;
    }
  }
  const open = words.find((word) => isOpen(word.text));
  return open ? refuse(open, 'this literal is never closed') : words;
}
