import type { Status } from '../../operations/watch/status.ts';
import { AlertEntry, byUrgency } from '../alerts/alert-entry.tsx';
import { useRead } from '../api/reading.ts';
import { FilesTable } from '../files/files-table.tsx';
import { to, useRoute } from '../shell/route.ts';
import { useAbout, useMay } from '../shell/session.ts';
import { addDays, dateIn, dateText, timeIn } from '../text/times.ts';
import { LinkButton } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { DateStepper } from '../ui/date-stepper.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { Banner } from './banner.tsx';
import { InterfaceActs, RunDialog } from './interface-acts.tsx';
import { InterfaceRow } from './interface-row.tsx';
import { RecentDays } from './recent-days.tsx';
import { verdictOf } from './verdict.ts';

const ALERTS = 4;
const FILES = 6;

function Needs({ status: { alerts, open_alerts } }: { status: Status }) {
  if (alerts.length === 0) return null;
  return (
    <Card
      title="Needs a person"
      controls={open_alerts > ALERTS && <a href={to(['alerts'])}>All {open_alerts} alerts</a>}
    >
      <ul className="divided">
        {byUrgency(alerts)
          .slice(0, ALERTS)
          .map((alert) => (
            <AlertEntry key={alert.id} alert={alert} />
          ))}
      </ul>
    </Card>
  );
}

function Interfaces({ status: { interfaces, now } }: { status: Status }) {
  const mayAct = useMay()('operator');
  const dates = interfaces.map(({ business_date }) => business_date).sort();
  const recent = useRead('days', { from: addDays(dates[0]!, -6), to: dates.at(-1) }, { steady: true });
  return (
    <Card title="Interfaces">
      <ul className="divided">
        {interfaces.map((day) => {
          const { days = [] } = recent.data?.interfaces.find((each) => each.interface === day.interface) ?? {};
          const earlier = days.filter(({ business_date }) => business_date < day.business_date).slice(-6);
          return (
            <InterfaceRow key={day.interface} day={day} now={now}>
              <RecentDays name={day.interface} days={[...earlier, day]} />
              {mayAct && <InterfaceActs day={day} />}
            </InterfaceRow>
          );
        })}
      </ul>
    </Card>
  );
}

function LatestFiles({ date }: { date?: string }) {
  const files = useRead('files', { date, last: FILES }, { steady: true }).data?.files;
  if (!files) return null;
  if (files.length === 0)
    return (
      <Card>
        <Empty icon="file" title={date ? 'No files for this day' : 'No files yet'}>
          Each file shows here as it arrives or is made.
        </Empty>
      </Card>
    );
  return (
    <Card title="Latest files" controls={<a href={to(['files'], { date })}>All files</a>}>
      <FilesTable files={files.toReversed()} />
    </Card>
  );
}

export function BrokenContracts({ of }: { of: Status['broken'] }) {
  return of.map((broken) => (
    <Notice
      key={broken.interface}
      tone="bad"
      title={`The contract of ${broken.interface} has a mistake, so it cannot run`}
    >
      {broken.message}
    </Notice>
  ));
}

export function TodayPage() {
  const { date } = useRoute().query;
  const [about, may] = [useAbout(), useMay()];
  const query = useRead('status', date ? { date } : {}, { steady: true });
  const { now = about.now, interfaces = [] } = query.data ?? {};
  const zone = about.time_zone;
  const controls = (
    <>
      {date && (
        <LinkButton look="plain" href={to([])}>
          Back to today
        </LinkButton>
      )}
      <DateStepper date={date ?? interfaces[0]?.business_date ?? dateIn(now, zone)} />
      {may('operator') && (
        <DialogButton icon="play" dialog={<RunDialog />}>
          Run now
        </DialogButton>
      )}
    </>
  );
  return (
    <Page
      title={date && query.data?.date ? dateText(query.data.date) : 'Today'}
      about={`${date ? 'As it stands on ' : ''}${dateText(dateIn(now, zone))}, ${timeIn(now, zone)} · ${zone}`}
      controls={controls}
    >
      <Loaded query={query}>
        {(status) => {
          const alerts = status.alerts.filter(({ business_date }) => business_date === status.date);
          const shown = status.date ? { ...status, alerts, open_alerts: alerts.length } : status;
          return (
            <>
              <Banner verdict={verdictOf(shown)} />
              <BrokenContracts of={status.broken} />
              <Needs status={shown} />
              {status.interfaces.length > 0 && <Interfaces status={status} />}
              <LatestFiles date={date} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
