import type { Status } from '../../operations/status.ts';
import { counted } from '../text/numbers.ts';
import { listed } from '../text/words.ts';
import type { Tone } from '../ui/status.tsx';

export interface Verdict {
  readonly tone: Tone;
  readonly title: string;
  readonly detail: string;
}

const PHRASES = {
  rejected: 'rejected',
  held: 'held',
  missing: 'missing',
  'at-risk': 'at risk',
  paused: 'paused',
  due: 'still due',
  settled: 'settled by hand',
  done: 'done',
  'nothing-expected': 'with nothing expected',
} satisfies Record<Status['interfaces'][number]['state'], string>;

/** The one answer: is the day complete? It is never good while anything is open. */
export function verdictOf({
  interfaces,
  broken,
  open_alerts,
}: Pick<Status, 'interfaces' | 'broken' | 'open_alerts'>): Verdict {
  const count = (...states: string[]) => interfaces.filter(({ state }) => states.includes(state)).length;
  const parts = Object.entries(PHRASES).flatMap(([state, phrase]) => (count(state) ? `${count(state)} ${phrase}` : []));
  if (broken.length > 0) parts.unshift(`${broken.length} with a broken contract`);
  const all = interfaces.length + broken.length;
  const detail = all > 0 ? `${counted(all, 'interface')}: ${listed(parts)}.` : 'This workspace declares none.';
  const say = (tone: Tone, title: string): Verdict => ({ tone, title, detail });
  const failing = count('rejected', 'missing') + broken.length;
  const needy = failing + count('held');
  if (needy > 0)
    return say(failing > 0 ? 'bad' : 'warn', `${counted(needy, 'interface needs', 'interfaces need')} a person`);
  if (count('at-risk') > 0)
    return say('warn', `${counted(count('at-risk'), 'interface is', 'interfaces are')} at risk`);
  if (open_alerts > 0) return say('warn', `${counted(open_alerts, 'alert is', 'alerts are')} open`);
  if (count('paused') > 0) return say('quiet', `${counted(count('paused'), 'interface is', 'interfaces are')} paused`);
  if (count('due') > 0) return say('wait', 'On course, with more to come');
  if (count('settled') > 0) return say('quiet', 'Nothing more is awaited');
  if (count('done') > 0) return say('good', 'Everything is in');
  return say('quiet', all > 0 ? 'Nothing is expected' : 'No interfaces yet');
}
