import type { Day } from '../../operations/watch/status.ts';
import { Frame } from '../charts/frame.tsx';
import { Bars, Diamond, Key, Levels, Swatch, seriesColour } from '../charts/marks.tsx';
import { ticksFromZero, ticksOver } from '../charts/scale.ts';
import { useAbout } from '../shell/session.ts';
import { counted, grouped } from '../text/numbers.ts';
import { dayText, minutesInto, shortDate } from '../text/times.ts';
import { listed } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { Empty } from '../ui/states.tsx';
import { Time } from '../ui/time.tsx';

const [PLAIN, ODD] = [seriesColour(0), seriesColour(2)];
const MINUTE_STEPS = [15, 30, 60, 120, 180, 360, 720, 1440];

const slotsOf = (days: readonly Day[]) => days.map(({ business_date }) => shortDate(business_date));
const datesText = (days: readonly Day[]) => listed(days.map(({ business_date }) => dayText(business_date))) || 'none';

function Keys({ odd, level, plain }: { plain: string; odd: string; level: string }) {
  return (
    <>
      <Key mark={<Swatch colour={PLAIN} />}>{plain}</Key>
      <Key mark={<path className="level" d="M0 7h14" />}>{level}</Key>
      <Key mark={<Diamond x={7} y={7} colour={ODD} />}>{odd}</Key>
    </>
  );
}

export function VolumeChart({ days }: { days: readonly Day[] }) {
  const records = days.map((day) => (day.files > 0 ? day.records : null));
  const usual = days.map((day) => (day.files > 0 ? day.usual_records : null));
  if (records.every((count) => count === null))
    return (
      <Card title="Volume">
        <Empty icon="chart" title="No files in these weeks" />
      </Card>
    );
  const tip = ({ business_date, files, records, usual_records, unusual }: Day) => (
    <>
      <strong>{dayText(business_date)}</strong>
      <span>
        {counted(records, 'record')} in {counted(files, 'file')}
      </span>
      {usual_records !== null && <span className="soft">Usually {grouped(usual_records)}</span>}
      {unusual && <span>Unusually {unusual}</span>}
    </>
  );
  return (
    <Card title="Volume" controls={<Keys plain="Records" level="Usual" odd="Unusual" />}>
      <Frame
        label={`Records each day. Days far from their usual size: ${datesText(days.filter(({ unusual }) => unusual))}.`}
        slots={slotsOf(days)}
        ticks={ticksFromZero([4, ...records, ...usual].map((count) => count ?? 0))}
        tip={(at) => tip(days[at]!)}
      >
        {(scale) => (
          <>
            <Bars scale={scale} values={records} colour={(at) => (days[at]!.unusual ? ODD : PLAIN)} />
            <Levels scale={scale} values={usual} />
            {days.map(
              (day, at) =>
                day.unusual && <Diamond key={at} x={scale.x(at)} y={scale.y(day.records) - 9} colour={ODD} />,
            )}
          </>
        )}
      </Frame>
    </Card>
  );
}

/** `08:00 +1` is on the day after the business date. */
function clockText(minutes: number): string {
  const days = Math.floor(minutes / 1440);
  const time = new Date(minutes * 60_000).toISOString().slice(11, 16);
  return days === 0 ? time : `${time} ${days > 0 ? '+' : ''}${days}`;
}

export function ArrivalChart({ days, title }: { days: readonly Day[]; title: string }) {
  const zone = useAbout().time_zone;
  const minutes = (key: 'last_arrival' | 'deadline') =>
    days.map((day) => (day[key] === null ? null : minutesInto(day.business_date, day[key], zone)));
  const [arrivals, deadlines] = [minutes('last_arrival'), minutes('deadline')];
  const all = [...arrivals, ...deadlines].filter((value) => value !== null);
  if (arrivals.every((value) => value === null))
    return (
      <Card title={title}>
        <Empty icon="wait" title="No files in these weeks" />
      </Card>
    );
  const tip = ({ business_date, last_arrival, deadline, late }: Day) => (
    <>
      <strong>{dayText(business_date)}</strong>
      {last_arrival ? (
        <span>
          Last file <Time at={last_arrival} />
          {late && ', late'}
        </span>
      ) : (
        <span>No file</span>
      )}
      {deadline && (
        <span className="soft">
          Due <Time at={deadline} />
        </span>
      )}
    </>
  );
  return (
    <Card
      title={title}
      note={Math.max(...all) >= 1440 && '+1 is the next day'}
      controls={<Keys plain="Last file" level="Deadline" odd="Late" />}
    >
      <Frame
        label={`The time of each day's last file. Late days: ${datesText(days.filter(({ late }) => late))}.`}
        slots={slotsOf(days)}
        ticks={ticksOver(Math.min(...all) - 10, Math.max(...all) + 10, MINUTE_STEPS)}
        tickText={clockText}
        tip={(at) => tip(days[at]!)}
      >
        {(scale) => (
          <>
            <Levels scale={scale} values={deadlines} />
            {arrivals.map((value, at) => {
              if (value === null) return null;
              const [x, y] = [scale.x(at), scale.y(value)];
              return days[at]!.late ? (
                <Diamond key={at} x={x} y={y} colour={ODD} />
              ) : (
                <circle key={at} cx={x} cy={y} r={3.5} fill={PLAIN} />
              );
            })}
          </>
        )}
      </Frame>
    </Card>
  );
}
