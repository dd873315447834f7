import type { InspectedRecord } from '../../operations/results/inspection.ts';
import { FindingText } from '../findings/finding.tsx';
import { grouped } from '../text/numbers.ts';
import { capital } from '../text/words.ts';
import { Notice } from '../ui/states.tsx';
import { Status, toneOf } from '../ui/status.tsx';
import { type Piece, piecesOf, segmentsOf } from './stretches.ts';

type Field = InspectedRecord['fields'][number];

export function Pieces({ of }: { of: readonly Piece[] }) {
  return of.map(({ from, text, marked }) => (marked ? <mark key={from}>{text || ' '}</mark> : text));
}

/** Said only where it is not plain from the bytes. */
function readingOf({ state, value, hex }: Field, sent: string): string | undefined {
  const reading = state === 'value' ? (value === sent.trim() ? undefined : `= ${value}`) : state;
  const isPlain = /^(?:[2-6][\da-f]|7[\da-e]| )*$/i.test(hex ?? '');
  return [reading, !isPlain && `hex ${hex!.match(/\w\w/g)!.join(' ')}`].filter(Boolean).join(', ');
}

function NamedField({ field, pieces }: { field?: Field; pieces: readonly Piece[] }) {
  const isBad = field?.state === 'invalid' || pieces.some(({ marked }) => marked);
  return (
    <li className={isBad ? 'bad' : undefined} title={field?.type}>
      <span className="small">
        <strong>{field?.name ?? 'no field'}</strong> <span className="soft">{field && `col ${field.column}`}</span>
      </span>
      <code>
        <Pieces of={pieces} />
      </code>
      <span className="soft small">{field && readingOf(field, pieces.map(({ text }) => text).join(''))}</span>
    </li>
  );
}

/** One record, taken apart. */
export function RecordDetail({ record }: { record: InspectedRecord }) {
  const { line, text, fields, marks, outcome, cut } = record;
  // Two fields may read the same bytes, and each shows them all.
  const segments = segmentsOf(text, fields, marks)
    .filter(({ field, pieces }) => field || pieces.some(({ marked }) => marked))
    .map(({ field, pieces }) => ({
      field,
      pieces: field ? piecesOf(text, field.from, field.from + field.width, marks) : pieces,
    }));
  return (
    <section className="record stack" aria-label="Chosen record">
      <div className="row">
        <h3>{[`Line ${grouped(line)}`, record.record ?? fields[0]?.record].filter(Boolean).join(': ')}</h3>
        {outcome && <Status of={outcome.status} />}
        {cut && <span className="soft">Too long to show whole</span>}
      </div>
      {fields.length > 0 && (
        <ul className="anatomy">
          {segments.map((segment, at) => (
            <NamedField key={at} {...segment} />
          ))}
        </ul>
      )}
      {marks.map(({ finding }, at) => (
        <Notice key={at} tone={toneOf(finding.severity)}>
          <FindingText finding={{ ...finding, count: 1 }} bare />
        </Notice>
      ))}
      {outcome && marks.length === 0 && <Notice tone={toneOf(outcome.status)}>{capital(outcome.reason)}</Notice>}
    </section>
  );
}
