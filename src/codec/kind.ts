// Which of an interface's kinds, and which version of it, reads a file. Only the file's name is known by then.
import { globs } from '../contract/glob.ts';
import type { FileKind, Interface } from '../contract/interface/model.ts';
import type { Layout } from '../contract/model.ts';
import type { MessageType } from '../contract/send/model.ts';
import { inForce, type Version } from '../contract/versions.ts';
import { evaluate } from '../expression/javascript.ts';
import { typeOf, type Value, valueText } from '../expression/value.ts';
import { readFileName } from './file-name.ts';

type DateReader<Each> = (version: Each, field: (name: string) => Value) => Value;

/** Each version may spell names its own way, so a date counts for most where the version that read it also serves it. */
function versionFor<Each extends Version & { readonly layout: Layout }>(
  versions: readonly Each[],
  fileName: string,
  dateOf: DateReader<Each>,
): Each | undefined {
  if (versions.length < 2) return versions[0];
  const chosen = versions.map((version) => {
    const { file, finding } = readFileName(version.layout, fileName);
    const date = finding ? null : dateOf(version, (name) => file[name]?.value ?? null);
    return date === null ? undefined : inForce(versions, valueText(date, typeOf('date')))[0];
  });
  return versions.findLast((version, at) => chosen[at] === version) ?? chosen.findLast(Boolean) ?? versions.at(-1);
}

const receivedDate: DateReader<FileKind> = ({ businessDate }, field) =>
  evaluate(businessDate!.tree, (name) => (name.of === 'fact' ? field(name.key.slice('file.'.length)) : null));

/** The first kind that takes a file of this name, in the version for the business date that the name gives. */
export function kindFor({ kinds }: Pick<Interface, 'kinds'>, fileName: string): FileKind | undefined {
  const kind = kinds.find(({ match }) => match === undefined || globs([match]).test(fileName));
  const versions = kinds.filter(({ name }) => name === kind?.name);
  return versionFor(versions, fileName, receivedDate);
}

/** The field of a sent file's name that holds its business date, if one does. */
export const datedBy = ({ fileName }: MessageType): string | undefined =>
  fileName.find(
    ({ value }) => typeof value === 'object' && value.only?.of === 'fact' && value.only.key === 'file.business_date',
  )?.field.name;

/** Of the versions of one message, each of which is `datedBy` a field, the one that would write a file of this name. */
export const messageFor = (versions: readonly MessageType[], fileName: string): MessageType | undefined =>
  versionFor(versions, fileName, (message, field) => field(datedBy(message)!));
