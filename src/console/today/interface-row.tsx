import type { ReactNode } from 'react';
import type { InterfaceStatus } from '../../operations/watch/status.ts';
import { to } from '../shell/route.ts';
import { grouped } from '../text/numbers.ts';
import { dayText } from '../text/times.ts';
import { listed } from '../text/words.ts';
import { Icon } from '../ui/icon.tsx';
import { Status, toneOf } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { Deadline, Progress } from './day-figures.tsx';

interface Props {
  day: InterfaceStatus;
  now: string;
  /** The address of its workspace, where that is not this one. */
  base?: string;
  children?: ReactNode;
}

function Notes({ day: { troubled, counts, paused, week_lacks }, base }: { day: InterfaceStatus; base: string }) {
  const short = counts.filter(({ type, arrived, expected }) => type !== null && arrived < expected);
  return (
    <div className="day-notes">
      {troubled.length > 0 && (
        <div className="row">
          {troubled.map(({ id, name, status }) => (
            <a key={id} className={`chip tone-${toneOf(status)}`} href={base + to(['files', id])}>
              <Icon name={toneOf(status)} />
              <span>
                <strong>{name}</strong> is {status}
              </span>
              <Icon name="right" />
            </a>
          ))}
        </div>
      )}
      {short.length > 0 && (
        <p>
          Still to come:{' '}
          {listed(
            short.map(
              ({ type, arrived, expected }) => `${grouped(expected - arrived)} of ${grouped(expected)} ${type}`,
            ),
          )}
          .
        </p>
      )}
      {week_lacks.length > 0 && <p>The week must be whole, and lacks {listed(week_lacks.map(dayText))}.</p>}
      {paused && (
        <p className="prose">
          Paused by {paused.actor} on <Time at={paused.since} />
          {paused.reason && `: ${paused.reason}`}
        </p>
      )}
    </div>
  );
}

export function InterfaceRow({ day, now, base = '', children }: Props) {
  const { interface: name, direction, business_date, state, paused, holiday } = day;
  return (
    <li className={`day tone-${toneOf(state)}`} aria-label={name}>
      <div className="figure day-name">
        <h3>
          <a href={base + to(['files'], { interface: name, date: business_date })}>{name}</a>
        </h3>
        <span className="joined soft small">
          <Icon name={direction} />
          {direction === 'inbound' ? 'Receives' : 'Sends'} · for {dayText(business_date)}
          {holiday && ', a holiday'}
        </span>
      </div>
      <div className="row day-state">
        <Status of={state} />
        {paused && state !== 'paused' && <Status of="paused" />}
      </div>
      <Progress day={day} />
      <Deadline day={day} now={now} />
      {children}
      <Notes day={day} base={base} />
    </li>
  );
}
