import { useRead } from '../api/reading.ts';
import { amend, useRoute } from '../shell/route.ts';
import { useAbout } from '../shell/session.ts';
import { addDays, dateIn, dateText, shortDate, weekdayOf } from '../text/times.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { choicesOf } from '../ui/field.tsx';
import { Filter } from '../ui/filter.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Calendar } from './calendar.tsx';
import { ArrivalChart, VolumeChart } from './day-charts.tsx';

const DAYS = 5 * 7;

export function HistoryPage() {
  const [{ query }, about] = [useRoute(), useAbout()];
  const today = dateIn(useRead('status', {}).data?.now ?? about.now, about.time_zone);
  const back = Math.max(Math.trunc(Number(query.back)) || 0, 0);
  const to = addDays(today, 6 - weekdayOf(today) - back * DAYS);
  const read = useRead('days', { from: addDays(to, 1 - DAYS), to }, { steady: true });
  const interfaces = read.data?.interfaces ?? [];
  const chosen = interfaces.find((each) => each.interface === query.interface) ?? interfaces[0];
  const turns = (
    <>
      <Button compact icon="left" label="Earlier weeks" onClick={() => amend({ back: back + 1 })} />
      <Button
        compact
        icon="right"
        label="Later weeks"
        disabled={back === 0}
        onClick={() => amend({ back: back - 1 || undefined })}
      />
    </>
  );
  const names = choicesOf(interfaces.map((each) => each.interface));
  return (
    <Page
      title="History"
      about="Past business days, their sizes, and when their files came."
      controls={chosen && <Filter name="interface" label="Interface" usual={chosen.interface} choices={names} />}
    >
      <Loaded query={read}>
        {(range) => {
          if (!chosen)
            return (
              <Card>
                <Empty icon="calendar" title="No interfaces to show" />
              </Card>
            );
          const past = chosen.days.filter(({ business_date, files }) => business_date <= today || files > 0);
          return (
            <>
              <Card
                title={chosen.interface}
                note={`${shortDate(range.from)} to ${dateText(range.to).slice(4)}`}
                controls={turns}
              >
                <Calendar days={chosen.days} today={today} />
              </Card>
              <div className="halves">
                <VolumeChart days={past} />
                <ArrivalChart days={past} title={chosen.direction === 'inbound' ? 'Arrival time' : 'Delivery time'} />
              </div>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
