// The pieces of a message type, flattened.
import type { Formula } from '../interface/model.ts';
import { formulasAmong, testFormulas } from '../interface/walk.ts';
import type { Filling, LateFact, MessageType, Part, RecordPart, RowSource, RowsPart } from './model.ts';

export const everyPart = (parts: readonly Part[]): Part[] => parts.flatMap((part) => [part, ...everyPart(part.parts)]);

/** The parts that read the row in hand, and the sources that lie directly inside it. */
export const partsInHand = (parts: readonly Part[]): Part[] =>
  parts.flatMap((part) => (part.of === 'rows' ? [part] : [part, ...partsInHand(part.parts)]));

export const isRows = (part: Part): part is RowsPart => part.of === 'rows';
export const isRecord = (part: Part): part is RecordPart => part.of === 'record';

export const fillingFormulas = (fillings: readonly Filling[]): Formula[] =>
  formulasAmong(fillings.flatMap(({ value, when }) => [value, when]));

function sourceFormulas({ on, where, lookups, order }: RowSource): Formula[] {
  return formulasAmong([where, ...[...on, ...[...lookups.values()].flat(), ...order].map(({ value }) => value)]);
}

export const partFormulas = (part: Part): Formula[] =>
  isRows(part) ? sourceFormulas(part.source) : [...formulasAmong([part.where]), ...fillingFormulas(part.fillings)];

export const markFormulas = ({ marks }: Pick<MessageType, 'marks'>): Formula[] =>
  formulasAmong(marks.flatMap(({ where, set }) => [where, ...(set ?? []).map(({ value }) => value)]));

export function everySource({ due, parts }: Pick<MessageType, 'due' | 'parts'>): RowSource[] {
  return [...new Set([due, ...everyPart(parts).flatMap((part) => (isRows(part) ? part.source : []))])];
}

export function messageFormulas(message: MessageType): Formula[] {
  return [
    ...sourceFormulas(message.due),
    ...message.rules.flatMap((rule) => [...testFormulas(rule), ...formulasAmong(rule.message)]),
    ...fillingFormulas(message.fileName),
    ...everyPart(message.parts).flatMap(partFormulas),
    ...markFormulas(message),
    ...[...message.about, ...message.after].flatMap(({ values }) => values),
  ];
}

export function usesFact({ fileName, parts }: MessageType, fact: LateFact): boolean {
  const fillings = everyPart(parts).flatMap((part) => (isRecord(part) ? part.fillings : []));
  return [...fileName, ...fillings].some(({ value }) => value === fact);
}
