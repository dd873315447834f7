// All that a sample must obey, sorted by when it can be judged.
import type { Field, Layout, RecordType, Repeat, Rule } from '../../contract/model.ts';
import type { Value } from '../../expression/value.ts';
import {
  aimsOf,
  answerTerm,
  callsIn,
  FLAG,
  fieldsBehind,
  fieldTerm,
  formulaOf,
  isSet,
  isTrue,
  literal,
  logical,
  spelledOut,
  type Term,
} from './terms.ts';
import { fits } from './values.ts';

/** Judged as one record is made. Its test must not be false. */
export interface Condition {
  readonly record: number;
  readonly test: Term;
  /** For a person. */
  readonly text: string;
  /** What it stands for, so that a broken sample can ask for it to fail. */
  readonly source?: object;
}

/** Judged over the records of a group. `record` owns it, and is -1 for the file. */
export interface Goal extends Condition {
  readonly groups: readonly number[];
  readonly feeders: readonly number[];
  /** Whether it waits for its group to close. Otherwise it is judged at its owner, such as a trailer. */
  readonly late: boolean;
  /** Whether it sets sums against each other, and so may be false until the last record. */
  readonly balances: boolean;
}

const MOST_REPEATS = 5000;

const isGoal = (condition: Condition): condition is Goal => 'groups' in condition;

export const repeatsOf = ({ items }: RecordType): Repeat[] => items.filter((item) => item.item === 'repeat');

export const ruleText = (layout: Layout, record: number, { text }: Rule): string =>
  `${layout.records[record]?.name ?? 'the file'}: ${text.replace(/\s+/g, ' ')}`;

function fieldConditions(layout: Layout, record: RecordType, field: Field): Condition[] {
  const own = fieldTerm(record.index, field);
  const formula = formulaOf(record, field);
  const condition = (test: Term, words: string): Condition => ({
    record: record.index,
    test,
    text: `${record.name}: ${field.name} ${words}`,
    source: field,
  });
  if (field.late || field.constants) return [];
  if (!formula) {
    if (typeof field.required !== 'object') return [];
    const needed = field.when ? logical('and', field.required, field.when) : field.required;
    return [condition(logical('or', logical('not', isTrue(needed)), isSet(own)), 'is required')];
  }
  if (aimsOf(spelledOut(layout, record.index, formula)).some(({ of }) => of === 'aggregate')) return [];
  const needed = field.required === true && !field.when;
  const holds = ([value = null]: Value[]): boolean =>
    value === null ? !needed : Boolean(field.value) || fits(field, value);
  return [condition(answerTerm(FLAG, [own], holds), 'must come out as a value that it can hold')];
}

function countConditions(layout: Layout, record: RecordType): Condition[] {
  return repeatsOf(record).flatMap(({ count, max = MOST_REPEATS, record: child }) => {
    if (!count) return [];
    const test = answerTerm(FLAG, [count], ([times]) => times === null || (Number(times) >= 0 && Number(times) <= max));
    return [
      { record: record.index, test, text: `${record.name}: ${layout.records[child]!.name} repeats up to ${max} times` },
    ];
  });
}

/** Those that make a record read as its own type. */
function typeConditions(layout: Layout, record: RecordType): Condition[] {
  const opening = ({ identifiers }: RecordType): string => String(identifiers[0]?.constants);
  const rivals = layout.records.filter(
    (other) => record.otherwise && !other.otherwise && opening(other) === opening(record),
  );
  const tests = [
    ...(record.when ? [isTrue(record.when)] : []),
    ...rivals.flatMap(({ when }) => (when ? [logical('not', isTrue(when))] : [])),
  ];
  return tests.map((test) => ({
    record: record.index,
    test,
    text: `${record.name}: the \`when\` that chooses its type`,
  }));
}

function sorted(layout: Layout, owner: number, rule: Rule): Condition | Goal {
  const test = spelledOut(layout, owner, rule.expression);
  const aims = aimsOf(test);
  const totals = aims.flatMap((aim) => (aim.of === 'aggregate' ? layout.aggregates[aim.index]! : []));
  const named = { text: ruleText(layout, owner, rule), source: rule };
  if (totals.length === 0 && owner < 0)
    return { ...named, test, record: Math.max(0, ...aims.map((aim) => ('record' in aim ? aim.record : 0))) };
  const ownSay =
    owner >= 0 && !rule.late && (fieldsBehind(layout, owner, test).length > 0 || totals.some(({ running }) => running));
  if (totals.length === 0 || ownSay) return { ...named, test: rule.expression, record: owner };
  return {
    ...named,
    test,
    record: owner,
    late: owner < 0 || rule.late,
    groups: totals.flatMap(({ groups }) => groups),
    feeders: totals.flatMap(({ physical, feeds }) =>
      physical ? layout.records.map(({ index }) => index) : feeds.map(({ record }) => record),
    ),
    balances: totals.some(({ name }) => name === 'sum') && callsIn(test).some(({ operator }) => operator === '='),
  };
}

export function conditionsOf(layout: Layout): { conditions: Condition[]; goals: Goal[] } {
  const checks = (owner: number, rules: readonly Rule[]): (Condition | Goal)[] =>
    rules.filter(({ kind }) => kind === 'check').map((rule) => sorted(layout, owner, rule));
  const all = [
    ...layout.records.flatMap((record) => [
      ...typeConditions(layout, record),
      ...record.fields.flatMap((field) => fieldConditions(layout, record, field)),
      ...countConditions(layout, record),
      ...checks(record.index, record.rules),
    ]),
    ...checks(-1, layout.rules),
  ];
  return { conditions: all.filter((one) => !isGoal(one)), goals: all.filter(isGoal) };
}

/** That a field is there and has a value. */
export function filling(record: RecordType, field: Field): Condition {
  const tests = [
    ...(field.when ? [isTrue(field.when)] : []),
    ...(formulaOf(record, field) || field.mustBeBlank ? [] : [isSet(fieldTerm(record.index, field))]),
  ];
  const test = tests.reduce((all, one) => logical('and', all, one), literal(true, FLAG));
  return { record: record.index, test, text: `${record.name}: ${field.name} has a value` };
}

/** The same condition, met only where the original is false. */
export function negated<C extends Condition>(condition: C): C {
  return { ...condition, test: isTrue(logical('not', condition.test)) };
}
