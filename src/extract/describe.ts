// What a staged row is called, and why a rule left it out.
import type { MessageType, RowSource, Subject } from '../contract/send/model.ts';
import { everyPart, fillingFormulas, isRecord } from '../contract/send/walk.ts';
import { MASK, textSql } from '../load/formula.ts';
import { quoteText } from '../store/names.ts';
import { keyOf } from './rows.ts';
import { type Column, columnsRead, type Frame, keySql, plainSql, reasonSql, sameColumn } from './sql.ts';
import type { Stage } from './stage.ts';

function secretsOf({ parts }: MessageType): Column[] {
  const fillings = everyPart(parts).flatMap((part) => (isRecord(part) ? part.fillings : []));
  return columnsRead(
    fillingFormulas(fillings.flatMap(({ field, value }) => (field.sensitive ? { field, value } : []))),
  );
}

/** A row's key as text. A column that feeds a sensitive field is masked, since any viewer may see it. */
export function rowKeySql(stage: Frame, message: MessageType, source: RowSource): string {
  const { columns } = stage.tables.get(source.table)!;
  const secrets = secretsOf(message);
  const texts = keyOf(stage, message, source).map((name) => {
    const column = { table: source.alias, column: name };
    if (secrets.some((secret) => sameColumn(secret, column))) return quoteText(MASK);
    return `coalesce(${textSql(stage.column(column), columns.find((other) => other.name === name)!.type)}, '')`;
  });
  return keySql(texts);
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
