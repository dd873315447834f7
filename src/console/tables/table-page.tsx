import type { TableRows, VersionedRow } from '../../operations/results/table.ts';
import { useRead } from '../api/reading.ts';
import { amend, to, useRoute } from '../shell/route.ts';
import { useMay } from '../shell/session.ts';
import { sentence } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { DialogButton } from '../ui/dialog.tsx';
import { Filter } from '../ui/filter.tsx';
import { Page } from '../ui/page.tsx';
import { RowPager } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Value } from '../ui/value.tsx';
import { AddRow, EditRow, keyText, RemoveRow } from './row-dialogs.tsx';

const PAGE = 50;

function Rows({ page: { table, rows, offset, total } }: { page: TableRows }) {
  const mayChange = useMay()(table.role);
  const canEdit = table.columns.some(({ name, editable }) => editable && !table.key.includes(name));
  const columns = table.columns.map(
    ({ name }): Column<VersionedRow> => ({ title: sentence(name), cell: (row) => <Value of={row.values[name]} /> }),
  );
  const controls = (row: VersionedRow) => (
    <div className="row">
      {canEdit && (
        <DialogButton
          compact
          look="plain"
          icon="pencil"
          label={`Edit ${keyText({ table, row })}`}
          dialog={<EditRow table={table} row={row} />}
        />
      )}
      {table.remove && (
        <DialogButton
          compact
          look="plain"
          icon="bin"
          label={`Remove ${keyText({ table, row })}`}
          dialog={<RemoveRow table={table} row={row} />}
        />
      )}
    </div>
  );
  const pager = (
    <RowPager
      offset={offset}
      shown={rows.length}
      size={PAGE}
      total={total}
      more={offset + rows.length < total}
      onMove={(moved) => amend({ offset: moved })}
    />
  );
  return (
    <Card footer={total > 0 && pager}>
      {total === 0 ? (
        <Empty icon="table" title="No rows found" />
      ) : (
        <Table
          label={table.title}
          rows={rows}
          rowKey={(row) => keyText({ table, row })}
          columns={[...columns, mayChange && { title: 'Change', kind: 'controls', cell: controls }]}
        />
      )}
    </Card>
  );
}

export function TablePage({ name }: { name: string }) {
  const { filter, offset = 0 } = useRoute().query;
  const query = useRead('table-rows', { table: name, filter, offset: Number(offset), limit: PAGE }, { steady: true });
  const [table, may] = [query.data?.table, useMay()];
  return (
    <Page
      title={table?.title ?? sentence(name)}
      about={table?.description}
      back={{ href: to(['tables']), label: 'Tables' }}
      controls={
        table?.add &&
        may(table.role) && (
          <DialogButton look="primary" icon="plus" dialog={<AddRow table={table} />}>
            Add a row
          </DialogButton>
        )
      }
    >
      <div className="filters">
        <Filter name="filter" label="Find" type="search" placeholder="Text in any column" size={32} />
      </div>
      <Loaded query={query}>{(page) => <Rows page={page} />}</Loaded>
    </Page>
  );
}
