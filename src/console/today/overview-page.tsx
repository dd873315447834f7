import { useQueries } from '@tanstack/react-query';
import { ask } from '../api/client.ts';
import { to } from '../shell/route.ts';
import { useAbout } from '../shell/session.ts';
import { counted } from '../text/numbers.ts';
import { Card } from '../ui/card.tsx';
import { Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Banner } from './banner.tsx';
import { InterfaceRow } from './interface-row.tsx';
import { BrokenContracts } from './today-page.tsx';
import { verdictOf } from './verdict.ts';

/** Only this workspace's changes are heard of, so the others are asked. */
const EVERY = 5000;

export function OverviewPage() {
  const { siblings } = useAbout();
  const queries = useQueries({
    queries: siblings.map(({ url }) => ({
      queryKey: ['overview', url],
      queryFn: () => ask('status', {}, { base: url }),
      refetchInterval: EVERY,
    })),
  });
  const days = queries.flatMap(({ data, error }) => (data && !error ? [data] : []));
  const whole = {
    interfaces: days.flatMap(({ interfaces }) => interfaces),
    broken: days.flatMap(({ broken }) => broken),
    open_alerts: days.reduce((sum, { open_alerts }) => sum + open_alerts, 0),
  };
  return (
    <Page title="All workspaces" about="The current business day of every workspace on this server.">
      {days.length === siblings.length && <Banner verdict={verdictOf(whole)} />}
      {siblings.map(({ name, description, url }, at) => {
        const alerts = queries[at]!.data?.open_alerts ?? 0;
        const links = (
          <>
            {alerts > 0 && <a href={url + to(['alerts'])}>{counted(alerts, 'alert')}</a>}
            <a className="button compact" href={url + to([])} aria-label={`Open ${name}`}>
              Open
            </a>
          </>
        );
        return (
          <Card key={name} title={name} note={description} controls={links}>
            <Loaded query={queries[at]!}>
              {({ interfaces, broken, now }) => (
                <>
                  <BrokenContracts of={broken} />
                  <ul className="divided overview">
                    {interfaces.map((day) => (
                      <InterfaceRow key={day.interface} day={day} now={now} base={url} />
                    ))}
                  </ul>
                </>
              )}
            </Loaded>
          </Card>
        );
      })}
    </Page>
  );
}
