import type { InterfaceStatus } from '../../operations/watch/status.ts';
import { useAbout } from '../shell/session.ts';
import { counted, grouped } from '../text/numbers.ts';
import { dateIn, dayText, spanText, timeIn } from '../text/times.ts';
import { toneOf } from '../ui/status.tsx';

export function Progress({ day }: { day: InterfaceStatus }) {
  const { arrived, expected, files, state, records, unusual, usual_records } = day;
  return (
    <div className="figure">
      <strong>{expected > 0 ? `${grouped(arrived)} of ${counted(expected, 'file')}` : counted(files, 'file')}</strong>
      {expected > 0 && (
        <span className={`meter tone-${toneOf(state)}`} aria-hidden="true">
          {arrived > 0 && <i style={{ width: `${(100 * arrived) / expected}%` }} />}
        </span>
      )}
      <span className="soft small">{files > 0 && counted(records, 'record')}</span>
      {unusual && (
        <span className="toned tone-warn small">
          ◆ Unusually {unusual}: about {grouped(usual_records!)} is usual
        </span>
      )}
    </div>
  );
}

export function Deadline({ day, now }: { day: InterfaceStatus; now: string }) {
  const { deadline, last_arrival, arrived, expected, late, direction } = day;
  const zone = useAbout().time_zone;
  const clock = (at: string) =>
    dateIn(at, zone) === dateIn(now, zone) ? timeIn(at, zone) : `${dayText(dateIn(at, zone))}, ${timeIn(at, zone)}`;
  const isAwaited = deadline !== null && arrived < expected && day.state !== 'settled';
  return (
    <div className="figure">
      {deadline ? <strong>Due {clock(deadline)}</strong> : <span className="soft">No deadline</span>}
      {isAwaited && (
        <span className="small">
          {spanText(now, deadline)} {Date.parse(now) < Date.parse(deadline) ? 'left' : 'overdue'}
        </span>
      )}
      {last_arrival && (
        <span className="soft small">
          {direction === 'inbound' ? 'Last in' : 'Last out'} {clock(last_arrival)}
          {late && `, ${spanText(last_arrival, deadline!)} late`}
        </span>
      )}
    </div>
  );
}
