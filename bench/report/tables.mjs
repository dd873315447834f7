// Results as Markdown tables.
import { byKind, comparisons, hardest, median, times, verdicts, worstOf } from './ratios.mjs';

export const row = (cells) => `| ${cells.join(' | ')} |`;
export const table = (headings, rows) =>
  [row(headings), `${'|---'.repeat(headings.length)}|`, ...rows.map(row)].join('\n');

export const seconds = ({ seconds }) => `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
const memory = ({ megabytes }) => (megabytes ? `${megabytes} MB` : '');
const code = (name) => `\`${name}\``;
const limit = ([words, met]) => `${words} ${met ? 'met' : '**missed**'}`;
export const judged = (compared) => verdicts(compared).map(limit).join(', ');
const distinct = (values) => [...new Set(values)];

/** What a run prints as it goes. */
export const runTable = {
  heading: table(['Case', 'Input', 'Waybill', 'Processor', 'Memory', 'Peers, and speed', 'Target'], []),
  cells(each, result) {
    const compared = worstOf(comparisons([each], { [each.name]: result }));
    return [
      each.name,
      `${(result.bytes / 1e6).toFixed(1)} MB`,
      seconds(result),
      seconds({ seconds: result.processor }),
      memory(result),
      compared.map(({ peer, speed }) => `${peer.name} ${seconds(peer)}, ${times(speed)}`).join('; '),
      compared.length > 0 ? judged(compared[0]) : '',
    ];
  },
};

const figures = ({ result, peer, speed }) => [
  seconds(result),
  memory(result),
  `${peer.name}, ${seconds(peer)}`,
  times(speed),
];

/** A case that is about memory alone shows no time. */
const peaks = ({ result, peer }) => ['', memory(result), `${peer.name}, ${memory(peer)}`, ''];

export function targetsTable(cases, results) {
  const rows = cases.map((each) => {
    const compared = hardest(each, results);
    const { speed, goal } = each.target;
    const aims = [speed, goal].map((aim) => (compared ? limit([times(aim), compared.speed >= aim]) : times(aim)));
    return [each.work, code(each.name), ...(compared ? figures(compared) : ['', '', '', 'No figure']), ...aims];
  });
  return table(['Work', 'Case', 'Waybill', 'Memory', 'Peer', 'Speed', 'At least', 'Goal'], rows);
}

export function othersTable(cases, results) {
  const rows = cases
    .flatMap((each) => hardest(each, results) ?? [])
    .map((compared) => [
      code(compared.name),
      ...(compared.target.growth ? peaks : figures)(compared),
      judged(compared),
    ]);
  const unmeasured = cases.filter(({ name }) => !results[name]).map(({ name }) => code(name));
  const note = unmeasured.length > 0 ? `\n\nThese have no figure: ${unmeasured.join(', ')}.` : '';
  return table(['Case', 'Waybill', 'Memory', 'Peer', 'Speed', 'Target'], rows) + note;
}

/** The CLI's speed on the largest file that was timed. Of several outputs or stores it takes the worst, and names it. */
function gridCell(compared) {
  const [worst] = ['large', 'usual'].flatMap((size) => worstOf(compared.filter(({ cell }) => cell.size === size)));
  if (!worst) return '';
  const speed = worst.cell.size === 'large' ? `**${times(worst.speed)}**` : times(worst.speed);
  return [speed, worst.peer.baseline && '†', worst.cell.variant].filter(Boolean).join(' ');
}

export function matrixTables(cases, results) {
  const compared = comparisons(cases, results);
  if (compared.length === 0) return 'No cell has a figure.';
  // A cell's first peer is the one that does the same job.
  const direct = compared.filter(({ cell, peer, result }) => cell.through === 'cli' && peer === result.peers[0]);
  const operations = distinct(cases.map(({ cell }) => cell.operation));
  const grid = distinct(cases.map(({ cell }) => cell.subject.name)).map((subject) => [
    code(subject),
    ...operations.map((operation) => gridCell(direct.filter(({ cell }) => cell.job === `${subject}/${operation}`))),
  ]);
  const summary = byKind(compared).map(([kind, each]) => [
    kind,
    each.length,
    each.filter(({ speed }) => speed < 1).length,
    times(median(each.map(({ speed }) => speed))),
    `${times(each[0].speed)}, ${code(each[0].name)}`,
  ]);
  return [
    table(['Subject', ...operations.map(code)], grid),
    'A speed in bold is on the large file, and any other on the usual one. † marks a baseline in place of another tool.',
    table(['Comparison', 'Cells', 'Slower in', 'Median speed', 'Worst'], summary),
  ].join('\n\n');
}
