import type { Account, AccountEntry } from '../../operations/results/reconciliation.ts';
import { useRead } from '../api/reading.ts';
import { FileLink } from '../files/file-link.tsx';
import { to, useRoute } from '../shell/route.ts';
import { grouped } from '../text/numbers.ts';
import { dateText } from '../text/times.ts';
import { capital, sentence } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { DateStepper } from '../ui/date-stepper.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';

/** A difference is taken from the total above it, so it is shown with the sign that makes the column add up. */
function figure({ kind }: AccountEntry, value: string | null) {
  if (value === null) return <span className="soft">not known</span>;
  if (kind === 'total') return <strong>{grouped(value)}</strong>;
  if (!/[1-9]/.test(value)) return value;
  return value.startsWith('-') ? `+ ${grouped(value.slice(1))}` : `− ${grouped(value)}`;
}

const MOST_LINKS = 4;

const isNought = ({ kind, count, sums }: AccountEntry) =>
  kind === 'difference' && count === 0 && sums.every((sum) => sum !== null && !/[1-9]/.test(sum));

function AccountCard({ account, date }: { account: Account; date: string }) {
  const { direction, record, table, measures, entries, balanced } = account;
  const sums = measures.map(
    (measure, at): Column<AccountEntry> => ({
      title: `Sum of ${sentence(measure).toLowerCase()}`,
      kind: 'number',
      cell: (entry) => figure(entry, entry.sums[at] ?? null),
    }),
  );
  const route = table && (direction === 'inbound' ? `into ${table}` : `from ${table}`);
  return (
    <Card
      title={`${account.interface} › ${record}`}
      note={route}
      controls={<Status of={balanced ? 'balanced' : 'differs'} />}
    >
      <div className="account-book">
        <Table
          label={`${account.interface}, ${record}`}
          rows={entries.filter((entry) => !isNought(entry))}
          columns={[
            {
              title: 'Stage',
              cell: ({ kind, label }) =>
                kind === 'total' ? (
                  <strong>{capital(label)}</strong>
                ) : (
                  <span className="difference">{capital(label)}</span>
                ),
            },
            { title: 'Count', kind: 'number', cell: (entry) => figure(entry, String(entry.count)) },
            ...sums,
            {
              title: 'Files',
              kind: 'short',
              cell: ({ files }) =>
                files.length > MOST_LINKS ? (
                  <a href={to(['files'], { interface: account.interface, date })}>See the day’s files</a>
                ) : (
                  <span className="joined">
                    {files.map((id) => (
                      <FileLink key={id} id={id} />
                    ))}
                  </span>
                ),
            },
          ]}
        />
      </div>
    </Card>
  );
}

export function ReconciliationPage() {
  const { query } = useRoute();
  const read = useRead('reconcile', { date: query.date, interface: query.interface }, { steady: true });
  const { balanced, accounts = [] } = read.data ?? {};
  const date = query.date ?? read.data?.date;
  return (
    <Page
      title="Reconciliation"
      badge={accounts.length > 0 && <Status of={balanced ? 'balanced' : 'differs'} />}
      about="A business day’s counts and sums, from source to file to target, with each difference named."
      controls={date && <DateStepper date={date} />}
    >
      <Loaded query={read}>
        {(day) =>
          accounts.length > 0 ? (
            accounts.map((account, at) => <AccountCard key={at} account={account} date={day.date} />)
          ) : (
            <Card>
              <Empty icon="scales" title="Nothing to reconcile">
                No records were loaded or sent for {dateText(day.date)}.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
