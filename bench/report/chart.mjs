// The targets as an SVG chart. It has a background of its own, so it reads on a page of any colour.
import { hardest, times } from './ratios.mjs';

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [780, 250, 700, 64, 38];
const STYLE = `
  svg { font: 13px system-ui, 'DejaVu Sans', sans-serif; --paper: #fff; --ink: #1f2328; --faint: #59636e; --rule: #d1d9e0; --ahead: #4493f8; --behind: #e8873a }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --rule: #3d444d; --ahead: #1f6feb; --behind: #bd561d }
  }
  text { fill: var(--ink) }
  .note { fill: var(--faint); font-size: 11px }
  .paper { fill: var(--paper) }
  .rule { stroke: var(--rule) }
  .level { stroke: var(--faint) }
  .ahead { fill: var(--ahead) }
  .behind { fill: var(--behind) }
  .least { stroke: var(--ink); stroke-width: 2 }
  .goal { fill: var(--paper); stroke: var(--ink); stroke-width: 1.5 }
`;

const escaped = (words) => words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const text = (x, y, words, more = '') => `<text x="${x}" y="${y}"${more}>${escaped(words)}</text>`;
const note = (x, y, words, anchor = 'start') => text(x, y, words, ` class="note" text-anchor="${anchor}"`);
const upright = (kind, x, from, to) => `<path class="${kind}" d="M${x} ${from}V${to}"/>`;
const bar = (kind, from, to, y) => `<rect class="${kind}" x="${from}" y="${y - 7}" width="${to - from}" height="14"/>`;
const least = (x, y) => upright('least', x, y - 11, y + 11);
const goal = (x, y) => `<circle class="goal" cx="${x}" cy="${y}" r="4.5"/>`;

function legend(y) {
  return [
    [bar('ahead', LEFT, LEFT + 14, y), note(LEFT + 20, y + 4, 'Waybill is faster')],
    [bar('behind', LEFT + 130, LEFT + 144, y), note(LEFT + 150, y + 4, 'The peer is faster')],
    [least(LEFT + 280, y), note(LEFT + 288, y + 4, 'At least')],
    [goal(LEFT + 360, y), note(LEFT + 370, y + 4, 'Goal')],
  ].flat();
}

function line({ name, work, target }, compared, x, y) {
  const label = [text(16, y - 2, work), note(16, y + 12, compared ? `${name}, against ${compared.peer.name}` : name)];
  const marks = [least(x(target.speed), y), goal(x(target.goal), y)];
  if (!compared) return [...label, ...marks, note(WIDTH - 16, y + 4, 'No figure', 'end')];
  const { speed } = compared;
  const drawn = speed < 1 ? bar('behind', x(speed), x(1), y) : bar('ahead', x(1), x(speed), y);
  return [...label, drawn, ...marks, text(WIDTH - 16, y + 4, times(speed), ' text-anchor="end" font-weight="600"')];
}

export function chart(cases, results) {
  const compared = cases.map((each) => hardest(each, results));
  const speeds = [0.5, ...cases.map(({ target }) => target.goal), ...compared.flatMap((each) => each?.speed ?? [])];
  const [low, high] = [Math.floor(Math.log2(Math.min(...speeds))), Math.ceil(Math.log2(Math.max(...speeds)))];
  const start = LEFT + 50;
  const x = (speed) => Math.round(start + ((RIGHT - start) * (Math.log2(speed) - low)) / (high - low));
  const bottom = TOP + ROW * cases.length;
  const ticks = Array.from({ length: high - low + 1 }, (_, at) => 2 ** (low + at)).flatMap((speed) => [
    upright(speed === 1 ? 'level' : 'rule', x(speed), TOP, bottom),
    note(x(speed), bottom + 16, times(speed), 'middle'),
  ]);
  const title = "Waybill's speed in times its peer's, on a logarithmic scale";
  const height = bottom + 30;
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}</style>`,
    `<rect class="paper" width="${WIDTH}" height="${height}" rx="6"/>`,
    text(16, 24, title, ' font-weight="600"'),
    ...legend(46),
    ...ticks,
    ...cases.flatMap((each, at) => line(each, compared[at], x, TOP + ROW * at + ROW / 2)),
    '</svg>',
  ].join('\n')}\n`;
}
