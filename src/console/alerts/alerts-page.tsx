import { useRead } from '../api/reading.ts';
import { InterfaceFilter } from '../files/interface-filter.tsx';
import { amended, useRoute } from '../shell/route.ts';
import { counted } from '../text/numbers.ts';
import { sentence } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { Page } from '../ui/page.tsx';
import { OlderPager } from '../ui/pager.tsx';
import { Segments } from '../ui/segments.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { AlertEntry } from './alert-entry.tsx';

const STATES = ['open', 'closed'] as const;

export function AlertsPage() {
  const { query } = useRoute();
  const state = STATES.find((each) => each === query.state) ?? 'open';
  const read = useRead('alerts', { state, interface: query.interface, before: query.before, last: 50 });
  const links = STATES.map((each) => ({
    label: sentence(each),
    href: amended({ state: each, before: undefined }),
    current: each === state,
  }));
  return (
    <Page title="Alerts" about="Each is raised once, and closes by itself when its cause has gone.">
      <div className="filters">
        <Segments label="Which alerts" links={links} />
        <InterfaceFilter />
      </div>
      <Loaded query={read}>
        {({ alerts, more }) => (
          <Card
            footer={
              alerts.length > 0 && (
                <OlderPager shown={counted(alerts.length, 'alert')} next={more ? alerts[0]!.id : null} />
              )
            }
          >
            {alerts.length === 0 && <Empty icon={state === 'open' ? 'good' : 'bell'} title={`No ${state} alerts`} />}
            <ul className="divided">
              {alerts.toReversed().map((alert) => (
                <AlertEntry key={alert.id} alert={alert} />
              ))}
            </ul>
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
