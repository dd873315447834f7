// The heading row of a field table, in the many ways that documents word it.

export type Role =
  | 'ordinal'
  | 'record'
  | 'name'
  | 'start'
  | 'end'
  | 'length'
  | 'scale'
  | 'type'
  | 'required'
  | 'value'
  | 'example'
  | 'note';

const WORDINGS: readonly (readonly [Role, string])[] = [
  ['ordinal', '#|(?:field|item|seq|ref)? ?(?:no|nr|num|number|#)|seq(?:uence)?|ref|ordinal|order'],
  ['record', 'record(?: type| name)?|segment'],
  [
    'type',
    '(?:data |field )?(?:type|format|picture|pic|attributes?|class)(?: ?/ ?(?:format|length|size))?|a ?/ ?n|datatype',
  ],
  ['length', '(?:field |max(?:imum)? )?(?:length|len|lgth|size|width)(?: in bytes)?|bytes|chars|characters'],
  ['end', '(?:end(?:ing)?|last|stop|final)(?: (?:pos(?:ition)?|col(?:umn)?|byte))?|(?:pos(?:ition)? )?to|thru|through'],
  [
    'name',
    '(?:field|column|element|data element|data item|data|item|attribute) ?name|data (?:element|item|field)|name|field|element|item',
  ],
  [
    'start',
    '(?:start(?:ing|s)?|first|begin(?:ning)?)(?: (?:pos(?:ition)?|col(?:umn)?|byte|at))?|from(?: ?- ?to)?|(?:char(?:acter)? |field |byte |record )?pos(?:itions?|n)?(?: from)?|offset|col(?:umn)?s?|location|range',
  ],
  ['scale', 'dec(?:imals?)?(?: places)?|scale|dp'],
  ['required', 'req(?:uired|d)?|mand(?:atory)?|m ?/ ?o(?: ?/ ?c)?|r ?/ ?o|opt(?:ional)?|null(?:able)?|usage|status'],
  ['value', '(?:fixed |default |valid |allowed )?values?|contents?|constant'],
  ['example', 'examples?(?: values?)?|sample(?: values?)?'],
  ['note', '(?:field )?(?:description|desc)|comments?|notes?|remarks?|meaning|definition|details|validation|rules'],
];

const WHOLE = WORDINGS.map(([role, words]) => [role, new RegExp(`^(?:${words})$`)] as const);
const MOST_WORDS = 3;

export interface Column {
  readonly role?: Role;
  /** In plain lower case. */
  readonly title: string;
  /** Where it lies in a line of aligned text. */
  readonly from: number;
  readonly to: number;
}

const plainTitle = (text: string): string =>
  text
    .toLowerCase()
    .replace(/\(.*?\)|[.?:*]/g, '')
    .replace(/[\s_]+/g, ' ')
    .trim();
const roleOf = (title: string): Role | undefined => WHOLE.find(([, words]) => words.test(title))?.[0];

function settled(found: readonly Column[]): Column[] | undefined {
  const names = found.filter(({ role }) => role === 'name');
  const isPlaced = found.some(({ role }) => role === 'start');
  // Beside "Field name", a bare "Field" numbers the rows. With no name at all, a description or a column is one.
  const name =
    names.find(({ title }) => title.includes('name')) ??
    names[0] ??
    found.find(({ title }) => title === 'column' || (isPlaced && /description$/.test(title)));
  const columns = found.map(
    (column): Column =>
      column === name ? { ...column, role: 'name' } : column.role === 'name' ? { ...column, role: 'ordinal' } : column,
  );
  const known = columns.filter(({ role }) => role);
  const says = known.some(({ role }) => ['start', 'end', 'length', 'type'].includes(role!));
  return name && says && known.length > 0.6 * columns.filter(({ title }) => title).length ? columns : undefined;
}

export function columnsOfCells(cells: readonly string[]): Column[] | undefined {
  return settled(cells.map(plainTitle).map((title, i) => ({ title, role: roleOf(title), from: i, to: i + 1 })));
}

/** Titles may be parted by single blanks, so the longest run of words that is a title is taken each time. */
export function columnsOfLine(line: string): Column[] | undefined {
  const words = [...line.matchAll(/\S+/g)].filter(([word]) => plainTitle(word) && !/^[I&]$/.test(word));
  const found: Column[] = [];
  while (words.length > 0 && found.length < 20) {
    const runs = Array.from({ length: Math.min(MOST_WORDS, words.length) }, (_, i) => {
      const [from, to] = [words[0]!.index, words[i]!.index + words[i]![0].length];
      const title = plainTitle(line.slice(from, to));
      return { title, from, to, role: /\s\s/.test(line.slice(from, to)) ? undefined : roleOf(title) };
    });
    const last = Math.max(
      runs.findLastIndex(({ role }) => role),
      0,
    );
    found.push(runs[last]!);
    words.splice(0, last + 1);
  }
  return settled(found);
}
