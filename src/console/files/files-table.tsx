import type { LedgerFile } from '../../operations/results/ledger.ts';
import { grouped, sizeText } from '../text/numbers.ts';
import { dateText } from '../text/times.ts';
import { Icon } from '../ui/icon.tsx';
import { Status } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { FileLink } from './file-link.tsx';

type Listed = Pick<LedgerFile, 'id' | 'name' | 'interface' | 'business_date' | 'received_at'> &
  Partial<Pick<LedgerFile, 'read' | 'rejected' | 'size'>> & { status: string; direction: string };

export function FilesTable({ files }: { files: readonly Listed[] }) {
  const isCounted = files[0]?.read !== undefined;
  return (
    <Table
      label="Files"
      rows={files}
      rowKey={({ id }) => id}
      columns={[
        { title: 'File', kind: 'short', cell: ({ id, name }) => <FileLink id={id} name={name} /> },
        { title: 'Status', cell: ({ status }) => <Status of={status} /> },
        {
          title: 'Interface',
          kind: 'short',
          cell: (file) => (
            <span className="joined" title={file.direction}>
              <Icon name={file.direction === 'outbound' ? 'outbound' : 'inbound'} />
              {file.interface}
              <span className="unseen">, {file.direction}</span>
            </span>
          ),
        },
        { title: 'Business date', kind: 'short', cell: (file) => file.business_date && dateText(file.business_date) },
        isCounted && { title: 'Records', kind: 'number', cell: (file) => grouped(file.read!) },
        isCounted && {
          title: 'Rejected',
          kind: 'number',
          cell: ({ rejected }) => (rejected ? <strong>{grouped(rejected)}</strong> : <span className="soft">0</span>),
        },
        isCounted && { title: 'Size', kind: 'number', cell: (file) => sizeText(file.size!) },
        { title: 'Arrived or made', cell: (file) => <Time at={file.received_at} /> },
      ]}
    />
  );
}
