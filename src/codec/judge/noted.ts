// The parts of a fault that a decoder has noted in a batch.
import { type Batch, FAULT, FAULT_FIELD, FAULT_KIND, FAULT_START, FAULT_TEXT } from '../batch.ts';
import type { Site, Span } from './site.ts';

export const kindOf = ({ faults }: Batch, fault: number): number => faults[fault * FAULT + FAULT_KIND]!;

/** -1 for a fault of the record as a whole. */
export const fieldIdOf = ({ faults }: Batch, fault: number): number => faults[fault * FAULT + FAULT_FIELD]!;

export function textOf({ faults, heap }: Batch, fault: number): string {
  return heap.toString('utf8', faults[fault * FAULT + FAULT_TEXT], faults[fault * FAULT + FAULT_TEXT + 1]);
}

export function spanOf({ faults }: Batch, fault: number, { base }: Pick<Site, 'base'>): Span {
  return [faults[fault * FAULT + FAULT_START]! - base, faults[fault * FAULT + FAULT_START + 1]! - base];
}
