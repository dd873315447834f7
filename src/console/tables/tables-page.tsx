import { useRead } from '../api/reading.ts';
import { to } from '../shell/route.ts';
import { Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Tiles } from '../ui/tiles.tsx';

export function TablesPage() {
  return (
    <Page title="Tables" about="The reference data that files are checked against.">
      <Loaded query={useRead('tables', {})}>
        {({ tables }) => (
          <Tiles
            icon="table"
            plural="editable tables"
            of={tables.map((table) => ({ ...table, href: to(['tables', table.name]) }))}
          />
        )}
      </Loaded>
    </Page>
  );
}
