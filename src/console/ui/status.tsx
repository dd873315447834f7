import { sentence } from '../text/words.ts';
import { Icon } from './icon.tsx';

/** Each has a shape of its own as well as a colour. */
export type Tone = 'good' | 'bad' | 'warn' | 'wait' | 'quiet';

const statusesOf: Record<Tone, readonly string[]> = {
  good: ['done', 'accepted', 'loaded', 'delivered', 'acknowledged', 'balanced', 'agrees'],
  bad: ['missing', 'rejected', 'refused', 'unknown', 'error', 'failed', 'unreachable', 'blocked', 'differs'],
  warn: [
    'at-risk',
    'late',
    'partial',
    'held',
    'warning',
    'withheld',
    'unacknowledged',
    'changed',
    'stray',
    'bad-answer',
    'stuck',
    'unusual',
  ],
  wait: ['due', 'waiting', 'pending'],
  quiet: [],
};

export function toneOf(status: string): Tone {
  return (Object.keys(statusesOf) as Tone[]).find((tone) => statusesOf[tone].includes(status)) ?? 'quiet';
}

export function Status({ of, tone = toneOf(of) }: { of: string; tone?: Tone }) {
  return (
    <span className={`badge tone-${tone}`}>
      <Icon name={of === 'paused' ? 'pause' : tone} />
      {sentence(of)}
    </span>
  );
}
