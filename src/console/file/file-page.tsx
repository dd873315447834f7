import { useRead } from '../api/reading.ts';
import { Inspector } from '../inspector/inspector.tsx';
import { to } from '../shell/route.ts';
import { useMay } from '../shell/session.ts';
import { capital } from '../text/words.ts';
import { Page } from '../ui/page.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { Status, toneOf } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { Balances, Outcomes, Records, Totals } from './accounting.tsx';
import { Details } from './details.tsx';
import { Findings } from './findings.tsx';
import { Answer, Attempts, FollowUps, Timeline } from './journey.tsx';
import { Repairs } from './repairs.tsx';
import type { Shown } from './shown.ts';

/** What a status means for the data, and what to do about it. */
const MEANINGS: Partial<Record<Shown['status'], string>> = {
  rejected: 'Nothing was loaded. Mend the cause and replay it, or have it sent again.',
  partial: 'Some records failed, and the rest were loaded. A replay tries the failed ones again.',
  held: 'Nothing was loaded. It waits for an operator to decide.',
  waiting: 'It will load when its other parts have come.',
  duplicate: 'These bytes were loaded before, so nothing was loaded again.',
  ignored: 'It was set aside.',
  superseded: 'Later files have replaced all that it brought.',
  'backed-out': 'Its rows were taken out again. A replay loads it afresh.',
  pending: 'It has not been delivered yet.',
  refused: 'The receiver refused it.',
  unknown: 'It may or may not have been delivered. Ask the receiver, and then say which.',
};

function Body({ file }: { file: Shown }) {
  const isCancelled = file.direction === 'outbound' && file.status === 'ignored';
  const meaning = isCancelled ? 'Its delivery was cancelled.' : MEANINGS[file.status];
  const placed = file.findings.filter(({ line }) => line !== null);
  const fault = placed.find(({ severity }) => severity === 'error') ?? placed[0];
  return (
    <>
      {meaning && (
        <Notice tone={toneOf(file.status)} title={meaning}>
          {file.reason && capital(file.reason)}
        </Notice>
      )}
      <div className="file-columns">
        <div className="stack">
          <Findings file={file} />
          <Records file={file} />
          <Totals file={file} />
          <Balances file={file} />
          <Outcomes file={file} />
          <Attempts file={file} />
          <FollowUps file={file} />
        </div>
        <div className="stack">
          <Timeline file={file} />
          <Answer file={file} />
          <Details file={file} />
        </div>
      </div>
      <Inspector key={file.history.length} id={file.id} usual={{ line: fault?.line ?? 1, ordinal: fault?.ordinal }} />
    </>
  );
}

export function FilePage({ id }: { id: number }) {
  const [query, may] = [useRead('show', { id }), useMay()];
  const file = query.data;
  return (
    <Page
      title={file?.name ?? `File ${id}`}
      badge={file && <Status of={file.status} />}
      about={
        file && (
          <>
            {file.direction === 'inbound' ? 'Received by' : 'Made by'} {file.interface} on{' '}
            <Time at={file.received_at} />
          </>
        )
      }
      back={{ href: to(['files']), label: 'Files' }}
      controls={file && may('operator') && <Repairs file={file} />}
    >
      <Loaded query={query}>{(shown) => <Body file={shown} />}</Loaded>
    </Page>
  );
}
