import { useAbout } from '../shell/session.ts';
import { dateIn, dateText, dayText, wallClock } from '../text/times.ts';

/** `exact` adds the year and the seconds. */
export function Time({ at, exact }: { at: string; exact?: boolean }) {
  const zone = useAbout().time_zone;
  const [date, clock] = [dateIn(at, zone), wallClock(at, zone)];
  return (
    <time className="nowrap" dateTime={at} title={`${clock} ${zone}`}>
      {exact ? `${dateText(date)}, ${clock.slice(11)}` : `${dayText(date)}, ${clock.slice(11, 16)}`}
    </time>
  );
}
