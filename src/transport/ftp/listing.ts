// Reads the lines of a listing. basic-ftp's own reader drops those that it does not understand, without a word.
import { StringDecoder } from 'node:string_decoder';
import { parseList } from 'basic-ftp';
import { Fault } from '../fault.ts';
import type { Chunks } from '../session.ts';
import type { Entry } from '../transport.ts';

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)';
const DAY = String.raw`(?:${MONTH} +\d\d?|\d\d? ${MONTH}|\d{4}-\d\d-\d\d)`;
const MODE = /^([-a-z])[-rwxstl]{8,9}/i;
const UNIX = new RegExp(String.raw`^.*? (\d+) +(${DAY} +(?:\d\d?:\d\d(?::\d\d)?|\d{4})) (.+)$`, 'is');
const DOS = /^(\d{2,4}[-/.]\d\d[-/.]\d{2,4} +\d\d?:\d\d(?::\d\d)? ?(?:[AP]M)?) +(<[A-Z]+>|\d[\d,]*) +(.+)$/is;
const FACTS = /^((?:[^\s=;]+=[^;]*;)+) (.+)$/s;
const LONGEST_LINE = 1 << 16;

function notUnderstood(line: string): Fault {
  const advice = "Waybill reads MLSD, Unix and DOS listings. Ask the server's owner to turn one of them on.";
  return new Fault(`its listing has a line in an unknown style: ${line}`, { advice });
}

/** A time to the minute, which tells two writings apart only if they are far enough apart. */
const rough = (name: string, size: number, time: string): Entry => ({
  name,
  size,
  modified: time.replace(/ +/g, ' ').trim(),
  precise: false,
});

function fromFacts(text: string, name: string, line: string): Entry | null {
  const facts = new Map(text.split(';').map((fact) => fact.toLowerCase().split('=') as [string, string]));
  const [type, size = '', modified = null] = [facts.get('type'), facts.get('size'), facts.get('modify')];
  if (type && type !== 'file') return null;
  if (!/^\d+$/.test(size)) throw notUnderstood(line);
  return { name, size: Number(size), modified, precise: modified !== null };
}

function fromUnix(line: string): Entry {
  const [, size, time, name] = UNIX.exec(line) ?? [];
  if (name) return rough(name, Number(size), time!);
  try {
    // It knows the months of other languages.
    const [file] = parseList(line);
    return rough(file!.name, file!.size, file!.rawModifiedAt);
  } catch {
    throw notUnderstood(line);
  }
}

/** Null for whatever is not a file. */
export function entryOf(line: string): Entry | null {
  const [, facts, path] = FACTS.exec(line) ?? [];
  if (facts) return fromFacts(facts, path!, line);
  const [, type] = MODE.exec(line) ?? [];
  if (type) return '-fF'.includes(type) ? fromUnix(line) : null;
  const [, time, size, name] = DOS.exec(line) ?? [];
  if (!size) throw notUnderstood(line);
  return size.startsWith('<') ? null : rough(name!, Number(size.replaceAll(',', '')), time!);
}

/** Where lines end in CRLF, as they should, a bare LF is part of a name. */
export async function* linesOf(chunks: Chunks): AsyncGenerator<string[]> {
  const decoder = new StringDecoder();
  const worthwhile = (lines: string[]): string[] => lines.filter((line) => !/^(total \d+\w?)?\s*$/i.test(line));
  let ending: string | undefined;
  let rest = '';
  for await (const chunk of chunks) {
    rest += decoder.write(chunk as Buffer);
    if (rest.includes('\r\n')) ending ??= '\r\n';
    if (rest.length > LONGEST_LINE) ending ??= '\n';
    if (!ending) continue;
    const lines = rest.split(ending);
    rest = lines.pop()!;
    if (rest.length > LONGEST_LINE) throw notUnderstood('one with no end');
    yield worthwhile(lines);
  }
  yield worthwhile(rest.split('\n'));
}
