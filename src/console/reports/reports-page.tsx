import { useRead } from '../api/reading.ts';
import { to } from '../shell/route.ts';
import { useMay } from '../shell/session.ts';
import { Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Tiles } from '../ui/tiles.tsx';

export function ReportsPage() {
  const may = useMay();
  return (
    <Page title="Reports" about="Tables and charts over what has been loaded and sent.">
      <Loaded query={useRead('reports', {})}>
        {({ reports }) => {
          const offered = reports.filter(({ role }) => may(role));
          return (
            <Tiles
              icon="chart"
              plural="reports"
              of={offered.map((report) => ({ ...report, href: to(['reports', report.name]) }))}
            />
          );
        }}
      </Loaded>
    </Page>
  );
}
