import { printable } from '../../codec/judge/wording.ts';
import { type Block, type Inline, inlines, type Page, type Prose } from './page.ts';
import { STYLE } from './style.ts';

const escaped = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const shown = (text: string): string => escaped(printable(text.replace(/\s*\n\s*/g, ' ')));

function inline(part: Inline): string {
  if (typeof part === 'string') return shown(part);
  return 'code' in part
    ? `<code>${shown(part.code).replaceAll(/(?<=\/|[\w.]{12}[_.])(?=\w)/g, '<wbr>')}</code>`
    : `<strong>${shown(part.strong)}</strong>`;
}

const prose = (text: Prose): string => inlines(text).map(inline).join('');

function element(block: Block, place: number): string {
  switch (block.block) {
    case 'heading':
      return `<h${block.level} id="s${place}">${shown(block.text)}</h${block.level}>`;
    case 'paragraph':
      return `<p>${prose(block.text)}</p>`;
    case 'list':
      return `<ul>${block.items.map((item) => `<li>${prose(item)}</li>`).join('')}</ul>`;
    case 'facts':
      return `<dl>${block.rows.map(([label, text]) => `<div><dt>${shown(label)}</dt><dd>${prose(text)}</dd></div>`).join('\n')}</dl>`;
    case 'table': {
      const cell = (tag: string, text: Prose, i: number): string =>
        `<${tag}${block.columns[i]!.numeric ? ' class="number"' : ''}>${prose(text)}</${tag}>`;
      const head = block.columns.map(({ title }, i) => cell('th', title, i)).join('');
      const rows = block.rows.map((row) => `<tr>${row.map((text, i) => cell('td', text, i)).join('')}</tr>`);
      return `<table><thead><tr>${head}</tr></thead><tbody>\n${rows.join('\n')}\n</tbody></table>`;
    }
    case 'listing': {
      const lines = block.lines.map(({ text, faint }) =>
        faint ? `<span aria-hidden="true">${escaped(text)}</span>` : escaped(printable(text)),
      );
      return `<pre>${lines.join('\n')}</pre>`;
    }
  }
}

function contents(blocks: readonly Block[]): string {
  const links = blocks.flatMap((block, place) =>
    block.block === 'heading' && block.level === 2 ? `<li><a href="#s${place}">${shown(block.text)}</a></li>` : [],
  );
  return `<nav aria-label="Contents"><ol>${links.join('')}</ol></nav>`;
}

/** One page with no script, which fetches nothing. */
export function asHtml({ title, subtitle, blocks }: Page): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${shown(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${shown(title)}</h1>${subtitle ? `<p>${shown(subtitle)}</p>` : ''}</header>
${contents(blocks)}
<main>
${blocks.map(element).join('\n')}
</main>
</body>
</html>
`;
}
