// The ratios to work on, the worst first.
import { byKind, comparisons, hardest, times } from './ratios.mjs';
import { judged, seconds, table } from './tables.mjs';

function section(title, compared, most) {
  const rows = compared
    .slice(0, most)
    .map((each) => [
      times(each.speed),
      each.name,
      seconds(each.result),
      `${each.peer.name}, ${seconds(each.peer)}`,
      judged(each),
    ]);
  return rows.length === 0 ? '' : `\n${title}\n\n${table(['Speed', 'Case', 'Waybill', 'Peer', 'Target'], rows)}\n`;
}

export function worstFirst(cases, results, most) {
  const share = ({ speed, target }) => speed / (target.speed ?? speed);
  const aimed = cases.filter(({ target }) => target && !target.growth).flatMap((each) => hardest(each, results) ?? []);
  const cells = comparisons(
    cases.filter(({ cell }) => cell),
    results,
  );
  return [
    section(
      'Furthest from their targets',
      aimed.toSorted((a, b) => share(a) - share(b)),
    ),
    ...byKind(cells).map(([kind, compared]) => section(kind, compared, most)),
  ].join('');
}
