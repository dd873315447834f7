import { useRead } from '../api/reading.ts';
import { to } from '../shell/route.ts';
import { Card } from '../ui/card.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Tiles } from '../ui/tiles.tsx';

export function TablesPage() {
  return (
    <Page title="Tables" about="The reference data that files are checked against.">
      <Loaded query={useRead('tables', {})}>
        {({ tables }) =>
          tables.length > 0 ? (
            <Tiles icon="table" of={tables.map((table) => ({ ...table, href: to(['tables', table.name]) }))} />
          ) : (
            <Card>
              <Empty icon="table" title="No editable tables">
                This workspace declares none.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
