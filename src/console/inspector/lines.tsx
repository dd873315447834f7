import { type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react';
import type { InspectedRecord } from '../../operations/results/inspection.ts';
import { Icon } from '../ui/icon.tsx';
import { Pieces, RecordDetail } from './record.tsx';
import { segmentsOf } from './stretches.ts';

function Fault({ record: { marks, outcome } }: { record: InspectedRecord }) {
  const isBad = outcome?.status === 'rejected' || marks.some(({ finding }) => finding.severity === 'error');
  if (!isBad && marks.length === 0) return <span />;
  return (
    <span className={`toned tone-${isBad ? 'bad' : 'warn'}`}>
      <Icon name={isBad ? 'bad' : 'warn'} />
      <span className="unseen">{isBad ? 'Error' : 'Warning'}</span>
    </span>
  );
}

/** A finding gives the line where its record starts, and its bad bytes may be on a later one. */
function firstChoice(records: readonly InspectedRecord[], wanted?: number): number {
  const marked = records.findIndex(({ marks }) => marks.some(({ finding }) => finding.line === wanted));
  return marked >= 0
    ? marked
    : Math.max(
        records.findIndex(({ last_line }) => last_line >= (wanted ?? 0)),
        0,
      );
}

/** Some of a file's lines, and the chosen one in full. They are one stop for Tab, and the arrow keys choose. */
export function Lines({ records, wanted }: { records: readonly InspectedRecord[]; wanted?: number }) {
  const [chosen, choose] = useState(() => firstChoice(records, wanted));
  const pane = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const row = pane.current!.querySelector<HTMLElement>('[aria-current="true"]');
    if (row) pane.current!.scrollTop = row.offsetTop - pane.current!.clientHeight / 2;
  }, []);

  function step(event: KeyboardEvent<HTMLElement>): void {
    const { previousElementSibling, nextElementSibling } = event.currentTarget;
    const neighbour = { ArrowUp: previousElementSibling, ArrowDown: nextElementSibling }[event.key];
    if (!(neighbour instanceof HTMLElement)) return;
    event.preventDefault();
    neighbour.focus();
  }

  return (
    <>
      <div ref={pane} className="scroller pane">
        <div className="raw-lines">
          {records.map((record, at) => (
            <button
              key={at}
              type="button"
              aria-current={at === chosen}
              tabIndex={at === chosen ? 0 : -1}
              onFocus={() => choose(at)}
              onClick={() => choose(at)}
              onKeyDown={step}
            >
              <Fault record={record} />
              <span className="soft cell-number">{record.line}</span>
              <span className="soft">{record.record}</span>
              <span className="raw">
                {segmentsOf(record.text, record.fields, record.marks).map(({ field, pieces }, index) => (
                  <span key={index} className={field && 'raw-field'} title={field?.name}>
                    <Pieces of={pieces} />
                  </span>
                ))}
              </span>
            </button>
          ))}
        </div>
      </div>
      <RecordDetail record={records[chosen] ?? records[0]!} />
    </>
  );
}
