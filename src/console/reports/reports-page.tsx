import { useRead } from '../api/reading.ts';
import { to } from '../shell/route.ts';
import { useMay } from '../shell/session.ts';
import { Card } from '../ui/card.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Tiles } from '../ui/tiles.tsx';

export function ReportsPage() {
  const may = useMay();
  return (
    <Page title="Reports" about="Tables and charts over what has been loaded and sent.">
      <Loaded query={useRead('reports', {})}>
        {({ reports }) => {
          const offered = reports.filter(({ role }) => may(role));
          return offered.length > 0 ? (
            <Tiles icon="chart" of={offered.map((report) => ({ ...report, href: to(['reports', report.name]) }))} />
          ) : (
            <Card>
              <Empty icon="chart" title="No reports">
                This workspace declares none that you may run.
              </Empty>
            </Card>
          );
        }}
      </Loaded>
    </Page>
  );
}
