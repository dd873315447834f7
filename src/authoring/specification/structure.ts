// The order of a layout's records, and how often each comes.
import { enclosing, siblingGroup } from '../../contract/groups.ts';
import type { Layout } from '../../contract/model.ts';
import { repeatsOf } from '../sample/conditions.ts';
import { END, Paths } from '../sample/paths.ts';
import { type Block, code, inlines, paragraph, series, table } from './page.ts';
import { timesWords } from './records.ts';

/** Whether a group can end with no record at this position. */
function canBeSkipped(paths: Paths, layout: Layout, position: number): boolean {
  const { structure } = layout;
  const group = siblingGroup(structure, position);
  const heads = [...structure.positions.keys()].filter(
    (at) => structure.positions[at]!.head && structure.positions[at]!.group === group,
  );
  const reached = new Set(group > 0 ? heads : [-1]);
  for (const at of reached) {
    for (const next of paths.after(at)) {
      if (next === END || (group > 0 && !paths.stays(next, group))) return true;
      if (next !== position) reached.add(next);
    }
  }
  return false;
}

export function structureBlocks(layout: Layout): Block[] {
  const { records, structure, framing } = layout;
  const paths = new Paths(layout);
  const rows = structure.positions.map(({ record, group, head }, position) => {
    const { name, description, identifiers } = records[record]!;
    const outer = head ? structure.groups[group]!.parent : group;
    const parents = structure.positions
      .filter((other) => other.head && other.group === outer && outer > 0)
      .map((other) => records[other.record]!);
    const holder = [...parents, ...records].find((parent) =>
      repeatsOf(parent).some((repeat) => repeat.record === record),
    );
    const again = paths.comesAgain(position) && !paths.isDocument(records[record]!);
    const times = holder
      ? timesWords(layout, holder.index, repeatsOf(holder).find((repeat) => repeat.record === record)!)
      : canBeSkipped(paths, layout, position) && !paths.isDocument(records[record]!)
        ? again
          ? 'any number of times'
          : 'at most once'
        : again
          ? '1 or more times'
          : 'once';
    const indent = '\u2003'.repeat(Math.max(enclosing(structure, outer).length - 1, 0));
    const inside = holder ? [holder] : parents;
    return [
      inlines(indent, code(name)),
      inlines(
        times,
        inside.length
          ? inlines(
              ' for each ',
              series(
                inside.map((parent) => code(parent.name)),
                ' or ',
              ),
            )
          : [],
      ),
      series(
        identifiers.map(({ constants }) => series(constants!.map(code), ' or ')),
        ' and ',
      ),
      description ?? '',
    ];
  });
  const grammar = paragraph(
    'Records come in the order ',
    code(structure.text),
    '. A bar is a choice, ? is at most once, * is any number of times, and + is at least once.',
  );
  return [
    ...(framing.format !== 'xml' && structure.positions.length > 1 ? [grammar] : []),
    ...table(['Record', 'Comes', 'Known by', 'Meaning'], rows),
  ];
}
