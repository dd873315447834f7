// Checks a file of cases against its workspace, and makes the bytes of the files that they give.
import type { Document, Path } from '../../contract/document.ts';
import { suggestion } from '../../finding/nearest.ts';
import { casesSchema, type StepSource } from './schema.ts';

/** What a case may name. */
export interface Known {
  readonly interface: readonly string[];
  readonly endpoint: readonly string[];
  readonly action: readonly string[];
  readonly status: readonly string[];
  isTime(text: string): boolean;
  /** Undefined if the workspace has no file at this path. */
  bytes(path: string): Buffer | undefined;
}

export interface GivenFile {
  readonly name: string;
  readonly bytes: Buffer;
}

export interface Step extends Omit<StepSource, 'files'> {
  readonly files: readonly GivenFile[];
  /** The line of the step, or of a key within it. */
  lineOf(...path: Path): number;
}

export interface Case {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly steps: readonly Step[];
}

const verbs = ['rows', 'sql', 'put', 'load', 'run', 'send', 'do', 'replay', 'backout', 'redeliver', 'resolve'] as const;
export const verbOf = (step: Omit<StepSource, 'files'>) => verbs.find((verb) => step[verb] !== undefined);

/** Keys that go only with some verbs, and whether those need them. */
const companions = [
  ['files', ['put', 'load'], true],
  ['as', ['resolve'], true],
  ['date', ['send'], false],
  ['with', ['do'], false],
] as const;

function bytesAt(document: Document, known: Known, path: Path, file: string): Buffer {
  const bytes = known.bytes(file);
  if (!bytes) document.report(path, `the workspace has no file ${file}`);
  return bytes ?? Buffer.alloc(0);
}

/** One character for each byte, so that a file in any encoding keeps the bytes that are not replaced. */
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

function filesOf(document: Document, known: Known, path: Path, source: StepSource['files'] = []): GivenFile[] {
  if (typeof source === 'string' || Array.isArray(source)) {
    return [source].flat().map((file, at) => ({
      name: file.replace(/^.*[\\/]/, ''),
      bytes: bytesAt(document, known, [...path, at], file),
    }));
  }
  if (Object.keys(source).length === 0) document.report(path, 'expected at least one file');
  return Object.entries(source).map(([name, given]) => {
    if (/^\.*$|[/\\\p{Cc}]/u.test(name))
      document.report([...path, name], "expected a file's name, with no folder", 'key');
    if (typeof given === 'string') return { name, bytes: Buffer.from(given) };
    let text = bytesAt(document, known, [...path, name, 'from'], given.from).toString('latin1');
    for (const [piece, other] of Object.entries(given.replace ?? {})) {
      if (known.bytes(given.from) && !text.includes(asBytes(piece)))
        document.report([...path, name, 'replace', piece], `${given.from} has no \`${piece}\` to replace`, 'key');
      text = text.replaceAll(asBytes(piece), () => asBytes(other));
    }
    return { name, bytes: Buffer.from(text, 'latin1') };
  });
}

function checkNames(document: Document, known: Known, path: Path, step: StepSource): void {
  const check = (noun: 'interface' | 'endpoint' | 'action' | 'status', name: unknown, ...at: Path): void => {
    if (typeof name === 'string' && !known[noun].includes(name))
      document.report([...path, ...at], `there is no ${noun} named \`${name}\`${suggestion(name, known[noun])}`);
  };
  for (const verb of ['load', 'run', 'send'] as const) check('interface', step[verb], verb);
  check('endpoint', step.put, 'put');
  check('action', step.do, 'do');
  for (const [name, file] of Object.entries(step.expect?.files ?? {})) {
    check('status', file.status, 'expect', 'files', name, 'status');
    if ('interface' in file) check('interface', file.interface, 'expect', 'files', name, 'interface');
  }
  for (const [endpoint, files] of Object.entries(step.expect?.out ?? {})) {
    check('endpoint', endpoint, 'expect', 'out', endpoint);
    for (const [name, contents] of Object.entries(files))
      if (contents && 'same_as' in contents)
        bytesAt(document, known, [...path, 'expect', 'out', endpoint, name, 'same_as'], contents.same_as!);
  }
}

function stepOf(document: Document, known: Known, path: Path, source: StepSource): Step {
  const [verb, second] = verbs.filter((each) => source[each] !== undefined);
  if (second) document.report([...path, second], `a step does one thing, and this one has \`${verb}\` too`, 'key');
  if (!verb && !source.at && !source.expect) document.report(path, 'this step does nothing and expects nothing');
  if (!verb && source.expect?.refused)
    document.report([...path, 'expect', 'refused'], 'this step does nothing to refuse');
  for (const [key, owners, needed] of companions) {
    const belongs = owners.some((owner) => source[owner] !== undefined);
    if (source[key] !== undefined && !belongs)
      document.report([...path, key], `\`${key}\` goes with \`${owners.join('` or `')}\``, 'key');
    if (source[key] === undefined && belongs && needed) document.report(path, `\`${verb}\` needs \`${key}\``);
  }
  if (source.at !== undefined && !known.isTime(source.at))
    document.report([...path, 'at'], 'expected a real ISO time, such as 2027-03-01T07:00');
  const { files, rows, out, ...others } = source.expect ?? {};
  const subjects = [files, rows, out, others].flatMap((each) => Object.keys(each ?? {}));
  if (source.expect && subjects.length === 0) document.report([...path, 'expect'], 'this expects nothing', 'key');
  checkNames(document, known, path, source);
  return {
    ...source,
    files: filesOf(document, known, [...path, 'files'], source.files),
    lineOf: (...inner) => document.placeOf([...path, ...inner]).line,
  };
}

/** Throws a `ContractFailure` with every mistake that can be seen without running them. */
export function compileCases(document: Document, known: Known): Case[] {
  const source = document.parse(casesSchema);
  const stepsAt = (path: Path, steps: readonly StepSource[] = []): Step[] =>
    steps.map((step, at) => stepOf(document, known, [...path, at], step));
  const before = stepsAt(['before'], source.before);
  if (Object.keys(source.cases).length === 0) document.report(['cases'], 'expected at least one case');
  const cases = Object.entries(source.cases).map(([name, own]) => {
    const path = ['cases', name];
    const steps = [...before, ...stepsAt(path, own)];
    if (!own.some(({ expect }) => expect))
      document.report(path, 'this case expects nothing, so it proves nothing', 'key');
    const first = steps.find((step) => step.at ?? step.run ?? step.send);
    if (first && !first.at)
      document.report(path, 'what `run` and `send` do depends on the time, so give `at` with them or before', 'key');
    return { name, file: document.file, line: document.placeOf(path).line, steps };
  });
  document.finish();
  return cases;
}
