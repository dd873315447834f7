import type { Problem } from '../../finding/failure.ts';
import type { Excerpt, Finding } from '../../finding/finding.ts';
import { counted, grouped } from '../../finding/quantity.ts';
import { type Line, printable, type Style, styled } from './line.ts';
import type { Screen } from './screen.ts';
import { keepEnd, keepStart, widthOf, wrapped } from './width.ts';

/** A log has no width, but a record can be a megabyte long. */
const WIDEST_EXCERPT = 200;

/** The marked stretch with as much on either side as fits, shared evenly unless one side needs less. */
function windowed({ text, from, width }: Excerpt, room: number): [before: string, marked: string, after: string] {
  const whole = printable(text).padEnd(from);
  const [before, after] = [whole.slice(0, from), whole.slice(from + width)];
  const margins = Math.min(widthOf(before), 8) + Math.min(widthOf(after), 8);
  const marked = keepStart(whole.slice(from, from + width), room - margins);
  const spare = room - Math.max(widthOf(marked), 1);
  const left = keepEnd(before, Math.max(Math.ceil(spare / 2), spare - widthOf(after)));
  return [left, marked, keepStart(after, spare - widthOf(left))];
}

function drawExcerpt(line: string, excerpt: Excerpt, label: string, colour: Style, screen: Screen): Line[] {
  const room = Math.min(screen.width, WIDEST_EXCERPT) - line.length - 4;
  const [before, marked, after] = windowed(excerpt, room);
  const indent = widthOf(before);
  const mark = '^'.repeat(Math.max(widthOf(marked), 1));
  const fits = label !== '' && indent + mark.length + 1 + widthOf(label) <= room;
  return [
    [styled(` ${line} | `, 'blue'), before, styled(marked, colour, 'bold'), after],
    [
      styled(` ${' '.repeat(line.length)} | `, 'blue'),
      ' '.repeat(indent),
      styled(fits ? `${mark} ${label}` : mark, colour),
    ],
  ];
}

function notesOf({ expected, found, cause, count, lastLine }: Finding): [string, string | undefined][] {
  const last = lastLine === undefined ? '' : `, the last on line ${grouped(lastLine)}`;
  return [
    ['expected', expected],
    ['found', found?.trim() === '' ? (found === '' ? 'nothing' : counted(found.length, 'blank')) : found],
    ['cause', cause],
    ['also', count > 1 ? `${grouped(count - 1)} more like this${last}; see \`max_findings\`` : undefined],
  ];
}

function drawNote(line: string, name: string, text: string, screen: Screen): Line[] {
  const [gutter, title] = [` ${' '.repeat(line.length)} = `, `${name}:`.padEnd(10)];
  const indent = gutter.length + title.length;
  const [first = '', ...rest] = wrapped(text, screen.width - indent);
  return [[styled(gutter, 'blue'), styled(title, 'dim'), first], ...rest.map((more) => ' '.repeat(indent) + more)];
}

export function drawFinding(file: string, finding: Finding, screen: Screen): Line[] {
  const colour = finding.severity === 'error' ? 'red' : 'yellow';
  const place = [file, finding.line, finding.line && finding.column].filter((part) => part !== null).join(':');
  const line = String(finding.line ?? '');
  const subject = [finding.record, finding.field].filter((part) => part !== null).join('.');
  // A message ends with its cause, for readers that see nothing else. Here the cause has a line of its own.
  const message = finding.cause ? finding.message.replace(`; ${finding.cause}`, '') : finding.message;
  const notes = notesOf(finding);
  if (!finding.excerpt && subject !== '') notes.unshift([finding.field === null ? 'record' : 'field', subject]);
  return [
    [styled(`${place}: `, 'bold'), styled(`${finding.severity}[${finding.code}]`, colour, 'bold'), `: ${message}`],
    ...(finding.excerpt ? drawExcerpt(line, finding.excerpt, subject, colour, screen) : []),
    ...notes.flatMap(([name, text]) => (text === undefined ? [] : drawNote(line, name, text, screen))),
    '',
  ];
}

export function drawProblem({ file, line, column, message, source }: Problem, screen: Screen): Line[] {
  const word = /^[\w.-]+/.exec(source.slice(column - 1))?.[0] ?? ' ';
  const excerpt = { text: source, from: column - 1, width: word.length };
  return [
    [styled(`${file}:${line}:${column}: `, 'bold'), styled('error', 'red', 'bold'), `: ${message}`],
    ...(source === '' ? [] : drawExcerpt(String(line), excerpt, '', 'red', screen)),
    '',
  ];
}

export function drawError(message: string): Line[] {
  const [first = '', ...rest] = message.split('\n');
  return [[styled('error', 'red', 'bold'), `: ${first}`], ...rest.map((line) => `       ${line}`)];
}

export const drawWarning = (message: string): Line => [styled('warning', 'yellow', 'bold'), `: ${message}`];
