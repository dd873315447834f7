import type { DayState, Status } from '../../operations/watch/status.ts';
import { counted } from '../text/numbers.ts';
import { listed } from '../text/words.ts';
import type { Tone } from '../ui/status.tsx';

export interface Verdict {
  readonly tone: Tone;
  readonly title: string;
  readonly detail: string;
}

const PHRASES = {
  rejected: ['has a file that failed', 'have files that failed'],
  held: ['has a file that is held', 'have files that are held'],
  missing: ['is overdue', 'are overdue'],
  'at-risk': ['is at risk', 'are at risk'],
  paused: ['is paused', 'are paused'],
  due: ['is still due', 'are still due'],
  settled: ['was settled by hand', 'were settled by hand'],
  done: ['is done', 'are done'],

  broken: ['has a mistake in its contract', 'have mistakes in their contracts'],
} satisfies Record<Exclude<DayState, 'nothing-expected'> | 'broken', readonly [string, string]>;

const MOST_NAMED = 3;

function detailOf(days: readonly { interface: string; state: string }[]): string {
  const sentences = Object.entries(PHRASES).flatMap(([state, [one, many]]) => {
    const names = days.filter((day) => day.state === state).map((day) => day.interface);
    const subject = names.length > MOST_NAMED ? counted(names.length, 'interface') : listed(names);
    return names.length > 0 ? [`${subject} ${names.length === 1 ? one : many}.`] : [];
  });
  return days.length > 0
    ? sentences.join(' ') || 'No file is due, and none has come.'
    : 'Each file in interfaces/ declares one.';
}

/** The one answer: is the day complete? It is never good while anything is open. */
export function verdictOf({
  interfaces,
  broken,
  open_alerts,
}: Pick<Status, 'interfaces' | 'broken' | 'open_alerts'>): Verdict {
  const count = (...states: string[]) => interfaces.filter(({ state }) => states.includes(state)).length;
  const all = [...interfaces, ...broken.map((each) => ({ ...each, state: 'broken' }))];
  const detail = detailOf(all);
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
  return say('quiet', all.length > 0 ? 'Nothing is expected' : 'No interfaces yet');
}
