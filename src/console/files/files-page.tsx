import type { LedgerFile } from '../../operations/results/ledger.ts';
import type { InputOf } from '../api/client.ts';
import { useRead } from '../api/reading.ts';
import { to, useRoute } from '../shell/route.ts';
import { counted } from '../text/numbers.ts';
import { LinkButton } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { choicesOf } from '../ui/field.tsx';
import { Filter } from '../ui/filter.tsx';
import { Page } from '../ui/page.tsx';
import { OlderPager } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { FilesTable } from './files-table.tsx';
import { InterfaceFilter } from './interface-filter.tsx';

type FileStatus = LedgerFile['status'];

const statuses: Record<FileStatus, string> = {
  accepted: 'Accepted',
  partial: 'Partial',
  rejected: 'Rejected',
  held: 'Held',
  waiting: 'Waiting',
  duplicate: 'Duplicate',
  ignored: 'Ignored',
  superseded: 'Superseded',
  'backed-out': 'Backed out',
  pending: 'Pending',
  delivered: 'Delivered',
  acknowledged: 'Acknowledged',
  refused: 'Refused',
  unknown: 'Unknown',
};

export function FilesPage() {
  const { query } = useRoute();
  const input = { ...query, last: 50 } as InputOf<'files'>;
  const isFiltered = Object.keys(query).length > 0;
  return (
    <Page title="Files" about="Every file that has arrived or been made, newest first.">
      <div className="filters">
        <Filter name="name" label="Name" type="search" placeholder="Any part of it" />
        <InterfaceFilter />
        <Filter
          name="status"
          label="Status"
          choices={choicesOf(Object.keys(statuses), 'All', (status) => statuses[status as FileStatus])}
        />
        <Filter name="date" label="Business date" type="date" />
        {isFiltered && (
          <LinkButton look="plain" href={to(['files'])}>
            Clear
          </LinkButton>
        )}
      </div>
      <Loaded query={useRead('files', input, { steady: true })}>
        {({ files, next }) => (
          <Card footer={files.length > 0 && <OlderPager shown={counted(files.length, 'file')} next={next} />}>
            {files.length > 0 ? (
              <FilesTable files={files.toReversed()} />
            ) : (
              <Empty icon="file" title={isFiltered ? 'No files match' : 'No files yet'}>
                {isFiltered ? 'Try fewer filters.' : 'Each file shows here as it arrives or is made.'}
              </Empty>
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
