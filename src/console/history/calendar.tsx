import type { Day } from '../../operations/watch/status.ts';
import { to } from '../shell/route.ts';
import { counted, grouped } from '../text/numbers.ts';
import { shortDate, weekdayText } from '../text/times.ts';
import { Icon } from '../ui/icon.tsx';
import { dayTone, dayWord } from './day.ts';

function Cell({ day, today }: { day: Day; today: string }) {
  const { business_date: date, state, files, records, arrived, expected, unusual, holiday } = day;
  const heading = (
    <span className="soft small">
      {shortDate(date)}
      {date === today && <span className="roomy"> · today</span>}
      {holiday && <span className="roomy"> · holiday</span>}
    </span>
  );
  if (state === 'nothing-expected' || (date > today && files === 0)) return <div className="date blank">{heading}</div>;
  return (
    <a className={`date tone-${dayTone(day)}`} href={to([], { date })}>
      {heading}
      <span className="toned date-state">
        <Icon name={dayTone(day)} />
        <span className="roomy">{dayWord(day)}</span>
      </span>
      <span className="small date-size">
        <span className="roomy">
          {arrived < expected ? `${grouped(arrived)} of ${counted(expected, 'file')}` : counted(records, 'record')}
        </span>
        {unusual && (
          <span className="toned tone-warn">
            {' '}
            ◆ <span className="roomy">{unusual}</span>
          </span>
        )}
      </span>
    </a>
  );
}

/** `days` are whole weeks, from a Monday. */
export function Calendar({ days, today }: { days: readonly Day[]; today: string }) {
  const weeks = Array.from({ length: days.length / 7 }, (_, week) => days.slice(7 * week, 7 * week + 7));
  return (
    <table className="calendar" aria-label="Calendar">
      <thead>
        <tr>
          {weeks[0]!.map(({ business_date }) => (
            <th key={business_date} scope="col">
              {weekdayText(business_date)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {weeks.map((week) => (
          <tr key={week[0]!.business_date}>
            {week.map((day) => (
              <td key={day.business_date}>
                <Cell day={day} today={today} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
