import { useEffect, useState } from 'react';
import { useRead } from '../api/reading.ts';
import { amend, useRoute } from '../shell/route.ts';
import { counted, grouped } from '../text/numbers.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Lines } from './lines.tsx';

const ID = 'inspector';
const COUNT = 10;
/** How many lines are shown above the one that was asked for. */
const ABOVE = 3;

const reveal = () => document.getElementById(ID)?.scrollIntoView();

export function inspect(line: number): void {
  amend({ line });
  document.getElementById(ID)?.focus({ preventScroll: true });
  reveal();
}

function GoToLine({ last }: { last?: number | null }) {
  const [typed, setTyped] = useState('');
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        amend({ line: typed });
      }}
    >
      <input
        className="input line-number"
        type="number"
        aria-label="Go to line"
        placeholder="Go to line"
        required
        min={1}
        max={last ?? undefined}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Button type="submit">Go</Button>
    </form>
  );
}

interface Start {
  readonly line: number;
  readonly skip: number;
}

export function Inspector({ id }: { id: number }) {
  const wanted = Number(useRoute().query.line) || undefined;
  // The pages turned since a line was asked for. Records may share a line, so the way back is remembered.
  const [turned, setTurned] = useState<{ from?: number; starts: readonly Start[] }>({ starts: [] });
  if (turned.from !== wanted) setTurned({ from: wanted, starts: [] });
  const { starts } = turned;
  const start = starts.at(-1) ?? { line: Math.max((wanted ?? 1) - ABOVE, 1), skip: 0 };
  const query = useRead('inspect', { id, ...start, count: COUNT }, { steady: true });
  const { lines, format, encoding, masked, next, skip = 0 } = query.data ?? {};
  const turn = (to: readonly Start[]) => setTurned({ from: wanted, starts: to });
  const before = starts.at(-2) ?? { line: Infinity };
  const earlier = () =>
    turn(before.line <= start.line ? starts.slice(0, -1) : [{ line: Math.max(start.line - COUNT, 1), skip: 0 }]);

  const isSought = query.isSuccess && wanted !== undefined;
  useEffect(() => {
    if (isSought) reveal();
  }, [isSought]);

  const facts = [lines && counted(lines, 'line'), format, encoding, masked && 'sensitive values are masked'];
  const controls = (
    <>
      <GoToLine last={lines} />
      <Button icon="left" label="Earlier lines" disabled={start.line === 1 && start.skip === 0} onClick={earlier} />
      <Button
        icon="right"
        label="Later lines"
        disabled={!next}
        onClick={() => turn([...(starts.length > 0 ? starts : [start]), { line: next!, skip }])}
      />
    </>
  );
  return (
    <div id={ID} tabIndex={-1}>
      <Card title="Record inspector" note={facts.filter(Boolean).join(' · ')} controls={controls}>
        <Loaded query={query}>
          {({ records }) =>
            records.length > 0 ? (
              <Lines
                key={`${wanted} ${start.line} ${start.skip}`}
                records={records}
                wanted={starts.length > 0 ? undefined : wanted}
              />
            ) : (
              <Empty
                icon="file"
                title={start.line > 1 ? `No records from line ${grouped(start.line)}` : 'No records'}
              />
            )
          }
        </Loaded>
      </Card>
    </div>
  );
}
