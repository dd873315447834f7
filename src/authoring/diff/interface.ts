// Every change between two interfaces: in their layouts, in the columns that they load, and in their other keys.
import type { Path } from '../../contract/document.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import { inForce, type Version } from '../../contract/versions.ts';
import { type Change, type DocumentOf, type Effects, json, lacking, paired, SAFE } from './change.ts';
import { layoutChanges } from './layout.ts';
import { goesFrom, shown, typeText } from './wording.ts';

type Laid = Version & { readonly layout: Layout };

/** Each date on which either side has a new version starts a stretch of days, in which one layout faces one other. */
function versionChanges(old: readonly Laid[], fresh: readonly Laid[], documentOf: DocumentOf): Change[] {
  const dates = [...new Set([...old, ...fresh].map(({ since }) => since ?? ''))].sort();
  // The only kind of an interface has the interface's name, which a copy of its file need not keep.
  const isOnly = [old, fresh].every((versions) => inForce(versions, null).length === 1);
  return dates.flatMap((date, at) => {
    const stretch = [date && `since ${date}`, dates[at + 1] && `before ${dates[at + 1]}`].filter(Boolean).join(' and ');
    return paired(inForce(old, date), inForce(fresh, date), ({ name }) => isOnly || name)
      .flatMap(([was, is]) => (was && is ? layoutChanges(was.layout, is.layout, documentOf) : []))
      .map((change) => (stretch ? { ...change, message: `${change.message} (for days ${stretch})` } : change));
  });
}

function columnsOf({ kinds }: Interface): { readonly name: string; readonly table: string; readonly type: string }[] {
  const columns = inForce(kinds, null).flatMap(({ steps }) =>
    steps.flatMap(({ into, assignments }) =>
      assignments.map(({ column, value, default: fallback }) => ({
        name: `${into}.${column}`,
        table: into,
        type: typeText((value ?? fallback)!.tree.type),
      })),
    ),
  );
  return [...new Map(columns.map((column) => [column.name, column])).values()];
}

function columnChanges(old: Interface, fresh: Interface, documentOf: DocumentOf): Change[] {
  return paired(columnsOf(old), columnsOf(fresh), ({ name }) => name).flatMap(([was, is]) => {
    if (was?.type === is?.type) return [];
    const fate =
      was && is ? `is loaded with ${is.type}, and was with ${was.type}` : is ? 'is now loaded' : 'is no longer loaded';
    const document = documentOf(is ? fresh : old);
    const place = document.placeOf(['kinds' in Object(document.data) ? 'kinds' : 'load']);
    return {
      subject: (is ?? was)!.name,
      ...place,
      message: `the column ${fate}`,
      ...SAFE,
      readers: was ? 'breaks' : 'safe',
    };
  });
}

interface Edit {
  readonly path: Path;
  readonly was: unknown;
  readonly is: unknown;
}

const isMap = (data: unknown): data is Record<string, unknown> =>
  typeof data === 'object' && data !== null && !Array.isArray(data);
/** Their layouts are compared as compiled. */
const COMPARED_APART: readonly PropertyKey[] = ['layout', 'since'];
const LISTS: readonly PropertyKey[] = ['rules', 'load', 'kinds', 'messages', 'versions'];

/** Entries of a list go together if they are equal, or else if they have one name, or one table, or one field. */
function listEdits(old: readonly unknown[], fresh: readonly unknown[], path: Path): Edit[] {
  const nameOf = (entry: unknown): string => {
    const { name, since, into, field } = Object(entry);
    return json(name ?? since ?? into ?? field ?? entry);
  };
  const gone = lacking(old, fresh);
  const edits = lacking(fresh, old).flatMap((is) => {
    const at = gone.findIndex((was) => nameOf(was) === nameOf(is));
    const was = at >= 0 ? gone.splice(at, 1)[0] : path.at(-1) === 'versions' ? {} : undefined;
    return editsOf(was, is, [...path, fresh.indexOf(is)]);
  });
  const all = [...edits, ...gone.map((was) => ({ path: [...path, old.indexOf(was)], was, is: undefined }))];
  const isReordered = lacking(old, fresh).length + lacking(fresh, old).length === 0;
  return isReordered ? [{ path, was: 'one order', is: 'another' }] : all;
}

function editsOf(was: unknown, is: unknown, path: Path = []): Edit[] {
  if (json(was) === json(is) || (COMPARED_APART.includes(path.at(-1)!) && !path.includes('set'))) return [];
  if (isMap(was) && isMap(is))
    return Object.keys({ ...is, ...was }).flatMap((key) => editsOf(was[key], is[key], [...path, key]));
  const [old, fresh] = [was ?? [], is ?? []];
  return LISTS.includes(path.at(-1)!) && Array.isArray(old) && Array.isArray(fresh)
    ? listEdits(old, fresh, path)
    : [{ path, was, is }];
}

const HARMLESS =
  /^(description|expect|then|first|receive\.(every|settle|ignore|accepted|rejected|held))\b|\b(message|counted_as)$/;

function effectsOf({ path, was, is }: Edit): Effects {
  const key = path.join('.');
  const isWhole = was === undefined || is === undefined;
  if (HARMLESS.test(key)) return SAFE;
  if (/^(send|send\.messages\.\d+|acknowledge)$/.test(key) && isWhole)
    return { ...SAFE, readers: is ? 'unknown' : 'breaks' };
  if (/^(send|acknowledge)\b/.test(key)) return { ...SAFE, readers: 'unknown' };
  if (/^(kinds\.\d+|receive)$/.test(key) && isWhole) return { ...SAFE, senders: is ? 'safe' : 'breaks' };
  if (/\brules\.\d+$/.test(key) && isWhole) {
    const refuses = is !== undefined && Object(is).else !== 'warn';
    return { ...SAFE, senders: refuses ? 'unknown' : 'safe' };
  }
  const altersRows = /\b(load|settings|business_date|sequence)\b/.test(key) && !/\brules\b/.test(key);
  return { senders: 'unknown', readers: altersRows ? 'unknown' : 'safe' };
}

function keyChanges(old: Interface, fresh: Interface, documentOf: DocumentOf): Change[] {
  return editsOf(documentOf(old).data, documentOf(fresh).data).map((edit) => {
    const { path, was, is } = edit;
    const message =
      was === undefined
        ? `this is new: ${shown(is)}`
        : is === undefined
          ? `this is removed: ${shown(was)}`
          : goesFrom('it', was, is);
    const subject = path
      .map((key) => (typeof key === 'number' ? `[${key + 1}]` : `.${String(key)}`))
      .join('')
      .slice(1);
    return { subject, ...documentOf(is === undefined ? old : fresh).placeOf(path), message, ...effectsOf(edit) };
  });
}

/** Whether more than a layout decides what becomes of a file. */
export const rulesDiffer = (old: Interface, fresh: Interface, documentOf: DocumentOf): boolean =>
  editsOf(documentOf(old).data, documentOf(fresh).data).some(({ path }) =>
    path.some((key) => ['rules', 'load', 'settings', 'reject', 'business_date', 'sequence'].includes(String(key))),
  );

export function interfaceChanges(old: Interface, fresh: Interface, documentOf: DocumentOf): Change[] {
  const answering = (['acknowledge', 'answers'] as const).flatMap((key) => {
    const [was, is] = [old[key]?.layout, fresh[key]?.layout];
    return was && is ? layoutChanges(was, is, documentOf) : [];
  });
  const changes = [
    ...versionChanges(old.kinds, fresh.kinds, documentOf),
    ...versionChanges(old.send?.messages ?? [], fresh.send?.messages ?? [], documentOf),
    ...answering,
    ...columnChanges(old, fresh, documentOf),
    ...keyChanges(old, fresh, documentOf),
  ];
  // Several kinds or messages may share a layout.
  return [...new Map(changes.map((change) => [json(change), change])).values()];
}
