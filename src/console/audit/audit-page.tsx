import { addressOf, type InputOf } from '../api/client.ts';
import { useRead } from '../api/reading.ts';
import { FileLink } from '../files/file-link.tsx';
import { useRoute } from '../shell/route.ts';
import { counted } from '../text/numbers.ts';
import { Card } from '../ui/card.tsx';
import { Download } from '../ui/download.tsx';
import { Filter } from '../ui/filter.tsx';
import { Page } from '../ui/page.tsx';
import { OlderPager } from '../ui/pager.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';

function Subject({ of }: { of: string }) {
  const id = /^file (\d+)$/.exec(of)?.[1];
  return id ? <FileLink id={Number(id)} /> : <span className="prose">{of}</span>;
}

export function AuditPage() {
  const { before, ...filters } = useRoute().query;
  const query = useRead('audit', { ...filters, before, last: 50 } as InputOf<'audit'>, { steady: true });
  return (
    <Page
      title="Audit trail"
      about="Who did what, when and why, downloads included."
      controls={<Download href={addressOf('export-audit', filters)}>Export CSV</Download>}
    >
      <div className="filters">
        <Filter name="actor" label="Who" type="search" />
        <Filter name="action" label="Act" type="search" placeholder="Such as replay" />
        <Filter name="subject" label="Subject" type="search" placeholder="Such as file 12" />
        <Filter name="from" label="From" type="date" />
        <Filter name="to" label="To" type="date" />
      </div>
      <Loaded query={query}>
        {({ entries, next }) => (
          <Card
            footer={
              entries.length > 0 && <OlderPager shown={counted(entries.length, 'entry', 'entries')} next={next} />
            }
          >
            {entries.length === 0 ? (
              <Empty icon="shield" title="No entries found">
                Repairs, edits, actions and downloads are recorded here.
              </Empty>
            ) : (
              <Table
                label="Audit trail"
                rows={entries.toReversed()}
                columns={[
                  { title: 'When', cell: ({ at }) => <Time at={at} exact /> },
                  { title: 'Who', kind: 'short', cell: ({ actor }) => actor },
                  { title: 'Act', kind: 'short', cell: ({ action }) => <strong>{action}</strong> },
                  { title: 'Subject', cell: ({ subject }) => <Subject of={subject} /> },
                  { title: 'Why', kind: 'prose', cell: ({ reason }) => reason },
                  { title: 'Result', kind: 'prose', cell: ({ result }) => result },
                ]}
              />
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}
