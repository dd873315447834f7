import { useEffect, useState } from 'react';
import { useRead } from '../api/reading.ts';
import { useRoute } from '../shell/route.ts';
import { counted, grouped } from '../text/numbers.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { GoToLine, INSPECTOR, type Place, reveal } from './jump.tsx';
import { Lines } from './lines.tsx';

const COUNT = 50;
/** How many lines are shown above the one that was asked for. */
const ABOVE = 3;

interface Start {
  readonly line: number;
  readonly skip?: number;
  readonly ordinal?: number;
}

/** A record's ordinal passes its line only where records share lines, as in XML that is all on one. */
function startAt({ line, ordinal = 0 }: Place): Start {
  return ordinal > line ? { line, ordinal } : { line: Math.max(line - ABOVE, 1) };
}

/** Turns pages from `wanted`. Records may share a line, so the way back is remembered and not worked out. */
function usePages(wanted: Place) {
  const origin = JSON.stringify(wanted);
  const [turned, setTurned] = useState<{ origin: string; starts: readonly Start[] }>();
  if (turned && turned.origin !== origin) setTurned(undefined);
  const starts = turned?.starts ?? [startAt(wanted)];
  const start = starts.at(-1)!;
  const earlier = starts.length > 1 ? starts.slice(0, -1) : [{ line: Math.max(start.line - COUNT, 1) }];
  return {
    start,
    isTurned: turned !== undefined,
    back: () => setTurned({ origin, starts: earlier }),
    on: (next: Start) => setTurned({ origin, starts: [...starts, next] }),
    reset: () => setTurned(undefined),
  };
}

/** It opens at `usual`, unless the page's address names a line. */
export function Inspector({ id, usual }: { id: number; usual: Place }) {
  const { line, ordinal = 0 } = useRoute().query;
  const isAsked = Number(line) > 0;
  const wanted = isAsked ? { line: Number(line), ordinal: Number(ordinal) } : usual;
  const { start, isTurned, back, on, reset } = usePages(wanted);
  const query = useRead('inspect', { id, ...start, count: COUNT }, { steady: true });
  const { lines, format, encoding, masked, next, skip } = query.data ?? {};

  const isSought = query.isSuccess && isAsked;
  useEffect(() => {
    if (isSought) reveal();
  }, [isSought]);

  const facts = [lines && counted(lines, 'line'), format, encoding, masked && 'sensitive values are masked'];
  const controls = (
    <>
      <GoToLine last={lines} onGo={reset} />
      <Button
        icon="left"
        label="Earlier lines"
        disabled={start.line === 1 && !start.skip && !start.ordinal}
        onClick={back}
      />
      <Button
        icon="right"
        label="Later lines"
        disabled={!next}
        onClick={() => query.isPlaceholderData || on({ line: next!, skip })}
      />
    </>
  );
  return (
    <div id={INSPECTOR} tabIndex={-1} aria-busy={query.isPlaceholderData}>
      <Card title="Record inspector" note={facts.filter(Boolean).join(' · ')} controls={controls}>
        <Loaded query={query}>
          {({ records }) =>
            records.length > 0 ? (
              <Lines
                key={JSON.stringify([wanted, start, query.isPlaceholderData])}
                records={records}
                wanted={isTurned ? undefined : wanted.line}
              />
            ) : (
              <Empty
                icon="file"
                title={start.line > 1 ? `No records from line ${grouped(wanted.line)}` : 'No records'}
              />
            )
          }
        </Loaded>
      </Card>
    </div>
  );
}
