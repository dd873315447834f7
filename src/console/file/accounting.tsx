// Where each of a file's records went, and whether its totals hold.
import { Fragment } from 'react';
import { Changes } from '../acts/changes.tsx';
import { LineButton } from '../inspector/jump.tsx';
import { grouped } from '../text/numbers.ts';
import { capital, sentence } from '../text/words.ts';
import { Card } from '../ui/card.tsx';
import { Status, toneOf } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import type { Shown } from './shown.ts';

const OUTCOMES = ['loaded', 'rejected', 'ignored'] as const;

const WORDS = {
  inbound: { read: 'read', loaded: 'loaded', rejected: 'rejected', ignored: 'ignored' },
  outbound: { read: 'in all', loaded: 'written', rejected: 'withheld', ignored: 'left-out' },
};

export function Records({ file }: { file: Shown }) {
  const words = WORDS[file.direction];
  const term = (key: keyof typeof words) => (
    <span>
      <strong>{grouped(file[key])}</strong> <span className="soft">{sentence(words[key]).toLowerCase()}</span>
    </span>
  );
  return (
    <Card
      title="Records"
      footer={
        file.changes.length > 0 && (
          <div>
            <Changes of={file.changes} />
          </div>
        )
      }
    >
      <div className="padded">
        <p className="sum">
          {term('read')}
          {OUTCOMES.map((outcome, at) => (
            <Fragment key={outcome}>
              {' '}
              <span className="soft sign">{at === 0 ? '=' : '+'}</span> {term(outcome)}
            </Fragment>
          ))}
        </p>
        <div className="meter" aria-hidden="true">
          {OUTCOMES.map(
            (outcome) =>
              file[outcome] > 0 && (
                <i key={outcome} className={`tone-${toneOf(outcome)}`} style={{ flexGrow: file[outcome] }} />
              ),
          )}
        </div>
      </div>
      {file.tally.length > 0 && (
        <Table
          label="Records by type"
          rows={file.tally}
          columns={[
            { title: 'Record', cell: ({ record }) => record },
            { title: 'Count', kind: 'number', cell: ({ count }) => grouped(count) },
            { title: 'Outcome', cell: ({ outcome }) => <Status of={words[outcome]} tone={toneOf(outcome)} /> },
            file.tally.some(({ reason }) => reason) && { title: 'Because', cell: ({ reason = '' }) => capital(reason) },
          ]}
        />
      )}
    </Card>
  );
}

/** `1.50` and `1.5` are one amount. */
const plain = (decimal: string | null) => (decimal?.includes('.') ? decimal.replace(/\.?0*$/, '') : decimal);

export function Totals({ file: { totals } }: { file: Shown }) {
  if (totals.length === 0) return null;
  const amount = (value: string | null) => (value === null ? <span className="soft">not known</span> : grouped(value));
  return (
    <Card title="Totals">
      <Table
        label="Declared and computed totals"
        rows={totals}
        columns={[
          { title: 'Total', cell: ({ record, field }) => `${record} › ${field}` },
          { title: 'Declared', kind: 'number', cell: ({ declared }) => amount(declared) },
          { title: 'Computed', kind: 'number', cell: ({ computed }) => amount(computed) },
          {
            title: 'Check',
            cell: ({ declared, computed }) => (
              <Status
                of={
                  declared === null || computed === null
                    ? 'unchecked'
                    : plain(declared) === plain(computed)
                      ? 'agrees'
                      : 'differs'
                }
              />
            ),
          },
        ]}
      />
    </Card>
  );
}

export function Balances({ file: { balances } }: { file: Shown }) {
  return balances.map(({ name, total, parts }) => (
    <Card key={name} title={`Source total of ${name}`}>
      <Table
        label={`Source total of ${name}`}
        rows={[...parts, { name: 'in the source', total, count: undefined, isWhole: true }]}
        columns={[
          { title: 'Part', cell: (part) => ('isWhole' in part ? <strong>In the source</strong> : sentence(part.name)) },
          { title: 'Rows', kind: 'number', cell: ({ count }) => count !== undefined && grouped(count) },
          {
            title: 'Sum',
            kind: 'number',
            cell: (part) => ('isWhole' in part ? <strong>{grouped(total)}</strong> : grouped(part.total)),
          },
        ]}
      />
    </Card>
  ));
}

export function Outcomes({ file: { outcomes } }: { file: Shown }) {
  if (outcomes.length === 0) return null;
  return (
    <Card title="Records that did not load" note={outcomes.length === 100 && 'The first 100'}>
      <Table
        label="Records that did not load"
        rows={outcomes}
        columns={[
          {
            title: 'Line',
            kind: 'short',
            cell: ({ line }) => <LineButton line={line} />,
          },
          { title: 'Record', kind: 'short', cell: ({ record, number }) => `${record} ${number}` },
          { title: 'Outcome', cell: ({ status }) => <Status of={status} /> },
          { title: 'Because', kind: 'prose', cell: ({ reason }) => reason },
        ]}
      />
    </Card>
  );
}
