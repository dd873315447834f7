// What a staged row is called, and why a rule left it out.
import type { MessageType, RowSource, Subject } from '../contract/send/model.ts';
import { everyPart, fillingFormulas, isRecord } from '../contract/send/walk.ts';
import { MASK, textSql } from '../load/formula.ts';
import { quoteText } from '../store/names.ts';
import type { Transaction } from '../store/store.ts';
import { keyOf } from './rows.ts';
import { type Column, columnsRead, type Frame, keySql, plainSql, reasonSql, sameColumn } from './sql.ts';
import type { Stage } from './stage.ts';

function secretsOf({ parts }: MessageType): Column[] {
  const fillings = everyPart(parts).flatMap((part) => (isRecord(part) ? part.fillings : []));
  return columnsRead(
    fillingFormulas(fillings.flatMap(({ field, value }) => (field.sensitive ? { field, value } : []))),
  );
}

/** The text of each of a key's values, and the same with those masked that feed a sensitive field. */
function keyTexts(stage: Frame, message: MessageType, source: RowSource): [plain: string[], shown: string[]] {
  const { columns } = stage.tables.get(source.table)!;
  const secrets = secretsOf(message);
  const key = keyOf(stage, message, source).map((name) => ({ table: source.alias, column: name }));
  const plain = key.map((own) => {
    const { type } = columns.find(({ name }) => name === own.column)!;
    return `coalesce(${textSql(stage.column(own), type)}, '')`;
  });
  return [
    plain,
    key.map((own, at) => (secrets.some((secret) => sameColumn(secret, own)) ? quoteText(MASK) : plain[at]!)),
  ];
}

/** A row's key as any viewer may see it. */
export const rowKeySql = (stage: Frame, message: MessageType, source: RowSource): string =>
  keySql(keyTexts(stage, message, source)[1]);

export const DIGEST_LENGTH = 32;

export const digestSql = ({ dialect }: Transaction, key: string): string =>
  `left(${dialect.sha256(key)}, ${DIGEST_LENGTH})`;

/** The same for `waybill.covered`, which only an admin reads. A masked key ends in a digest, which tells it from others. */
export function coveredKeySql(stage: Frame, message: MessageType, source: RowSource): string {
  const [plain, shown] = keyTexts(stage, message, source).map(keySql) as [string, string];
  return plain === shown ? plain : `${shown} || ' ' || ${digestSql(stage.transaction, plain)}`;
}

/** Null for a due row that broke no rule. */
export function whySql(due: Stage, message: MessageType): string {
  const cases = message.rules.map((rule, at) => `when ${at} then ${reasonSql(due, rule, secretsOf(message))}`);
  return cases.length > 0 ? `case p._rule ${cases.join(' ')} end` : 'cast(null as text)';
}

export interface DueRow {
  readonly number: number;
  readonly file: number;
  /** Its table and key, such as `invoice 2027/41`. */
  readonly name: string;
  readonly why: string | null;
  /** Each is a subject's name and its values. One with a null in it is about nothing. */
  readonly about: readonly string[];
  readonly after: readonly string[];
}

/** The due rows in order, or those with some `numbers`. */
export async function describeRows(due: Stage, message: MessageType, numbers?: readonly number[]): Promise<DueRow[]> {
  const subject = ({ name, values }: Subject): string =>
    keySql([quoteText(name), ...values.map((value) => plainSql(due, value))]);
  const subjects = [...message.about, ...message.after].map((each) => `, ${subject(each)}`).join('');
  const query = `select p._n, ${due.file} as file, ${rowKeySql(due, message, message.due)} as key,
    ${whySql(due, message)} as why ${subjects} from ${due.table} p
    ${numbers ? `where p._n in (${[0, ...numbers].join(', ')})` : ''} order by p._n`;
  const present = (texts: unknown[]): string[] => texts.filter((text) => typeof text === 'string');
  const found: DueRow[] = [];
  for await (const { rows } of due.transaction.stream(query)) {
    for (const [number, file, key, why, ...texts] of rows) {
      found.push({
        number: Number(number),
        file: Number(file),
        name: `${message.due.table} ${key ?? `row ${number}`}`,
        why: why as string | null,
        about: present(texts.slice(0, message.about.length)),
        after: present(texts.slice(message.about.length)),
      });
    }
  }
  return found;
}
