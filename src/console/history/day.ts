import type { Day } from '../../operations/watch/status.ts';
import { sentence } from '../text/words.ts';
import { type Tone, toneOf } from '../ui/status.tsx';

/** Looking back, a day that was done after its deadline is worth telling from the rest. */
const looksBack = ({ state, late }: Day): string => (state === 'done' && late ? 'late' : state);

export const dayTone = (day: Day): Tone => toneOf(looksBack(day));
export const dayWord = (day: Day): string => sentence(looksBack(day));
