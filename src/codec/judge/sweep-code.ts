// Most records follow one of their own type and break no rule. A loop that keeps its values in local variables passes those.
import type { Layout, Rule } from '../../contract/model.ts';
import { callsFunctions, targetsOf } from '../../contract/uses.ts';
import { type Code, js, variable } from '../../expression/code.ts';
import type { Automaton } from '../automaton.ts';
import { ENTRY, PLACE_BITS, TYPE } from '../batch.ts';
import { placeCode, register, rowsCode } from '../registers.ts';
import { type Mode, RuleCode } from './rule-code.ts';
import type { State } from './state.ts';

/** A sweep may give up a record half judged, so judging it twice must be the same as judging it once. */
export function canSweep(layout: Layout, automaton: Automaton, mode: Mode, position: number): boolean {
  const { record: type, head } = layout.structure.positions[position]!;
  return (
    !head &&
    !mode.placed &&
    automaton.next(position, type) === position &&
    layout.aggregates.every(({ owner, timing }) => owner !== type || timing === 'now') &&
    !callsFunctions(layout)
  );
}

/**
 * Declares `sweep_POSITION(at, row, limit)`, for the records after one that was visited at this position.
 * It gives the first that it did not pass. That is never past the last of their run, whose visit sets the registers.
 */
export function sweepCode(layout: Layout, state: State, mode: Mode, position: number): Code {
  const record = layout.records[layout.structure.positions[position]!.record]!;
  const code = new RuleCode(layout, state, mode, position, js`break sweep;`);
  const isSteady = ({ kind, expression }: Rule): boolean =>
    kind === 'check' &&
    targetsOf([expression]).every(
      (target) => target.of === 'file' || (target.of === 'field' && target.record !== record.index),
    );
  const rules = record.rules.filter(({ late }) => !late);
  const carried = state.carriedAt(position).map((name, i) => ({ name, passed: variable(js`passed`, i) }));
  return js`function ${variable(js`sweep`, position)}(first, firstRow, limit, given) {
    const batch = given, { index } = batch;
    ${rowsCode(record)}
    let x, at = first & ${PLACE_BITS}, row = firstRow & ${PLACE_BITS};
    ${carried.map(({ name, passed }) => js`let ${passed} = ${name};`)}
    sweep: {
      ${rules.filter(isSteady).map((rule) => code.rule(rule))}
      ${carried.map(({ name, passed }) => js`let ${name} = ${passed};`)}
      for (; at < limit && index[at * ${ENTRY} + ${ENTRY + TYPE} & ${PLACE_BITS}] === ${record.index}; at++, row++) {
        ${placeCode(record, mode.values)} let line = 0;
        ${state.registers(record).map((field) => js`let ${register(record.index, field)} = null;`)}
        ${code.opening()} ${code.whole(code.judging(rules.filter((rule) => !isSteady(rule))))}
        ${carried.map(({ name, passed }) => js`${passed} = ${name};`)}
      }
    }
    ${code.emitter.declarations()}
    ${carried.map(({ name, passed }) => js`${name} = ${passed};`)}
    return at;
  }`;
}
