// A file's findings, in words for whoever sent it. Findings are masked when they are made, so all of one may be shown.
import type { Finding } from '../finding/finding.ts';
import { escapeMarkup } from './markup.ts';
import type { Message } from './message.ts';

export interface ReportedFile {
  readonly id: number;
  readonly name: string;
  readonly status: string;
  readonly business_date: string | null;
  /** In UTC. */
  readonly received_at: string;
  readonly sha256: string;
  readonly read: number;
  readonly rejected: number;
  readonly findings: readonly Finding[];
}

export interface Report extends Message {
  /** A whole page, which loads nothing else. */
  readonly html: string;
}

const MOST_FINDINGS = 1000;

const STYLE = `body { font: 15px/1.45 system-ui, sans-serif; margin: 24px; max-width: 60em; color: #1c2430; background: #fff }
h1 { font-size: 20px } h2 { font-size: 15px; margin: 20px 0 2px } p { margin: 2px 0 }
pre { background: #f3f5f8; padding: 8px; margin: 6px 0; white-space: pre-wrap; overflow-wrap: anywhere }
mark { background: #ffd2cc }`;

const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, '\ufffd');

function summaryOf(file: ReportedFile): string[] {
  const outcomes: Record<string, string> = {
    rejected: 'Nothing in it was loaded. Please correct it and send it again.',
    partial: `${file.rejected} of its ${file.read} records were rejected. Please correct those and send them in a new file.`,
  };
  const hidden = file.findings.length - MOST_FINDINGS;
  return [
    outcomes[file.status],
    `Received: ${file.received_at.slice(0, 19).replace('T', ' ')} UTC`,
    file.business_date && `Business date: ${file.business_date}`,
    `SHA-256: ${file.sha256}`,
    `Our reference: file ${file.id}`,
    hidden > 0 && `The first ${MOST_FINDINGS} findings follow, and there are ${hidden} more.`,
  ].flatMap((line) => line || []);
}

function headingOf({ severity, code, line, column, record, field }: Finding): string {
  const place = line === null ? 'the file' : `line ${line}${column === null ? '' : `, column ${column}`}`;
  const subject = [record, field].filter(Boolean).join('.');
  return `${severity === 'error' ? 'Error' : 'Warning'} in ${place}${subject && `, ${subject}`} [${code}]`;
}

function notesOf({ message, expected, found, count, lastLine }: Finding): string[] {
  return [
    message,
    expected && `Expected: ${expected}`,
    found?.trim() && `Found: ${found}`,
    count > 1 && `${count - 1} more like this${lastLine ? `, the last on line ${lastLine}` : ''}`,
  ].flatMap((line) => line || []);
}

const element = (tag: string, text: string): string => `<${tag}>${escapeMarkup(oneLine(text))}</${tag}>`;

function findingHtml(finding: Finding): string[] {
  const lines = [element('h2', headingOf(finding)), ...notesOf(finding).map((note) => element('p', note))];
  if (!finding.excerpt) return lines;
  const { text, from, width } = finding.excerpt;
  const [before, after] = [text.slice(0, from), text.slice(from + width)].map(oneLine).map(escapeMarkup);
  return [...lines, `<pre>${before}${element('mark', text.slice(from, from + width))}${after}</pre>`];
}

function findingText(finding: Finding): string[] {
  const { excerpt } = finding;
  const marked = excerpt ? [excerpt.text, ' '.repeat(excerpt.from) + '^'.repeat(Math.max(excerpt.width, 1))] : [];
  return ['', headingOf(finding), ...[...notesOf(finding), ...marked].map((line) => `  ${line}`)];
}

export function rejectionReport(file: ReportedFile): Report {
  const subject = oneLine(`${file.name} was ${file.status === 'partial' ? 'rejected in part' : file.status}`);
  const [summary, findings] = [summaryOf(file), file.findings.slice(0, MOST_FINDINGS)];
  const page = [
    '<!doctype html>',
    `<html lang="en"><head><meta charset="utf-8">${element('title', subject)}<style>${STYLE}</style></head><body>`,
    element('h1', subject),
    ...summary.map((line) => element('p', line)),
    ...findings.flatMap(findingHtml),
    '</body></html>',
  ];
  const { id, name, status, business_date, sha256 } = file;
  return {
    subject,
    text: `${[`${subject}.`, ...summary, ...findings.flatMap(findingText)].map(oneLine).join('\n')}\n`,
    html: `${page.join('\n')}\n`,
    data: { event: 'report', file_id: id, file_name: name, status, business_date, sha256, findings },
  };
}
