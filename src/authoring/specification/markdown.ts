import { printable } from '../../codec/judge/wording.ts';
import { type Block, type Inline, inlines, type Page, type Prose } from './page.ts';

const oneLine = (text: string): string => printable(text.replace(/\s*\n\s*/g, ' '));

/** An underscore inside a word starts no emphasis, and names are full of them. */
const escaped = (text: string): string =>
  oneLine(text).replace(/[\\`*[\]<>|&~#$]|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, '\\$&');

const longestRun = (text: string): number => Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));

function inline(part: Inline, inTable: boolean): string {
  if (typeof part === 'string') return escaped(part);
  if ('strong' in part) return `**${escaped(part.strong)}**`;
  const text = inTable ? oneLine(part.code).replaceAll('|', '\\|') : oneLine(part.code);
  const fence = '`'.repeat(longestRun(text) + 1);
  const gap = fence.length > 1 ? ' ' : '';
  return text && `${fence}${gap}${text}${gap}${fence}`;
}

function prose(text: Prose, inTable = false): string {
  const line = inlines(text)
    .map((part) => inline(part, inTable))
    .join('')
    .trim();
  return inTable ? line : line.replace(/^([-+=])/, '\\$1').replace(/^(\d+)([.)] )/, '$1\\$2');
}

const row = (cells: readonly Prose[]): string => `| ${cells.map((cell) => prose(cell, true)).join(' | ')} |`;

function lines(block: Block): string[] {
  switch (block.block) {
    case 'heading':
      return [`${'#'.repeat(block.level)} ${escaped(block.text)}`];
    case 'paragraph':
      return [prose(block.text)];
    case 'list':
      return block.items.map((item) => `- ${prose(item)}`);
    case 'facts':
      return block.rows.map(([label, text]) => `- **${escaped(label)}:** ${prose(text)}`);
    case 'table': {
      const rule = `|${block.columns.map(({ numeric }) => (numeric ? '--:' : '---')).join('|')}|`;
      return [row(block.columns.map(({ title }) => title)), rule, ...block.rows.map(row)];
    }
    case 'listing': {
      const texts = block.lines.map(({ text }) => printable(text));
      const fence = '`'.repeat(Math.max(3, longestRun(texts.join('\n')) + 1));
      return [`${fence}text`, ...texts, fence];
    }
  }
}

export function asMarkdown({ title, subtitle, blocks }: Page): string {
  const parts = [[`# ${escaped(title)}`], ...(subtitle ? [[prose(subtitle)]] : []), ...blocks.map(lines)];
  return `${parts.map((part) => part.join('\n')).join('\n\n')}\n`;
}
