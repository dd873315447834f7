// A file's way in or out: its timeline, its deliveries, and what was said of it.
import { FileLink } from '../files/file-link.tsx';
import { Card } from '../ui/card.tsx';
import { Status } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import type { Shown } from './shown.ts';

export function Timeline({ file }: { file: Shown }) {
  return (
    <Card title="Timeline">
      <ol className="timeline padded">
        <li>
          <strong>{file.direction === 'inbound' ? 'Arrived' : 'Made'}</strong>
          <span className="soft small">
            <Time at={file.received_at} exact />
          </span>
        </li>
        {file.history.map(({ at, act, actor, reason, status }, index) => (
          <li key={index}>
            <Status of={status} />
            <span className="soft small">
              <Time at={at} exact /> · {act} by {actor}
            </span>
            {reason && <q className="prose">{reason}</q>}
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function Attempts({ file: { attempts, direction, waits_for } }: { file: Shown }) {
  const isWorthTelling = attempts.some(({ result }) => direction === 'outbound' || result !== 'delivered');
  if (!isWorthTelling && waits_for === null) return null;
  const title = direction === 'outbound' ? 'Delivery attempts' : 'Attempts to deliver the acknowledgement';
  return (
    <Card title={title}>
      {waits_for !== null && (
        <p className="padded">
          It waits behind <FileLink id={waits_for} />, which must go first.
        </p>
      )}
      {attempts.length > 0 && (
        <Table
          label={title}
          rows={attempts.toReversed()}
          columns={[
            { title: 'When', cell: ({ at }) => <Time at={at} exact /> },
            { title: 'Endpoint', cell: ({ endpoint }) => endpoint },
            { title: 'Result', cell: ({ result }) => <Status of={result} /> },
            attempts.some(({ error }) => error) && { title: 'Error', kind: 'prose', cell: ({ error }) => error },
          ]}
        />
      )}
    </Card>
  );
}

export function Answer({ file: { answer, acknowledgement } }: { file: Shown }) {
  const said = answer ?? acknowledgement;
  if (!said) return null;
  return (
    <Card title={answer ? 'The receiver’s answer' : 'Acknowledgement'} controls={<Status of={said.status} />}>
      <div className="padded prose">
        <code>{said.name}</code>
        {answer && (
          <p className="soft small">
            <Time at={answer.at} exact />
          </p>
        )}
        {answer?.reasons.map((reason, at) => (
          <p key={at}>{reason}</p>
        ))}
        {acknowledgement?.error && <p>{acknowledgement.error}</p>}
      </div>
    </Card>
  );
}

export function FollowUps({ file: { follow_ups } }: { file: Shown }) {
  if (follow_ups.length === 0) return null;
  return (
    <Card title="What came next">
      <Table
        label="What came next"
        rows={follow_ups}
        columns={[
          { title: 'Follow-up', cell: ({ name }) => name },
          { title: 'Status', cell: ({ status }) => <Status of={status} /> },
          { title: 'Tries', kind: 'number', cell: ({ attempts }) => attempts },
          { title: 'Because', kind: 'prose', cell: ({ error }) => error },
        ]}
      />
    </Card>
  );
}
