import type { Day } from '../../operations/watch/status.ts';
import { dayTone, dayWord } from '../history/day.ts';
import { to } from '../shell/route.ts';
import { dayText } from '../text/times.ts';
import { Icon } from '../ui/icon.tsx';

/** The week up to an interface's current day, which leads to its history. */
export function RecentDays({ name, days = [] }: { name: string; days?: readonly Day[] }) {
  return (
    <a className="recent" href={to(['history'], { interface: name })}>
      <span className="unseen">History of {name}.</span>
      {days.map((day) => (
        <span
          key={day.business_date}
          className={`toned tone-${dayTone(day)}`}
          title={`${dayText(day.business_date)}: ${dayWord(day)}`}
        >
          {day.state === 'nothing-expected' ? <i /> : <Icon name={dayTone(day)} />}
          <span className="soft" aria-hidden="true">
            {dayText(day.business_date).charAt(0)}
          </span>
          <span className="unseen">
            {dayText(day.business_date)}: {dayWord(day)}.
          </span>
        </span>
      ))}
    </a>
  );
}
