import { useInfiniteQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Causes } from '../../operations/results/finding.ts';
import { ask } from '../api/client.ts';
import { Cause, type CauseOf } from '../findings/cause.tsx';
import { Cure, isFirstOfValue } from '../findings/cure.tsx';
import { FindingEntry } from '../findings/finding.tsx';
import { LineButton } from '../inspector/jump.tsx';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Failed, Refusal } from '../ui/states.tsx';
import type { Shown } from './shown.ts';

/** The pages of a file's causes, or of one cause's findings. */
function usePages(input: { id: number; cause?: number }, enabled = true) {
  const query = useInfiniteQuery({
    queryKey: ['findings', input],
    queryFn: ({ pageParam, signal }) => ask('findings', { ...input, after: pageParam }, { signal }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page: Causes) => page.next,
    enabled,
  });
  return { query, causes: query.data?.pages.flatMap((page) => page.causes) };
}

function FileCause({ file, cause }: { file: Shown; cause: CauseOf }) {
  const [isOpen, setOpen] = useState(false);
  const { query, causes } = usePages({ id: file.id, cause: cause.cause }, isOpen);
  const findings = causes?.flatMap((page) => page.findings) ?? cause.findings;
  const more = findings.length < cause.listed && (
    <>
      <Refusal error={query.error} />
      <Button compact onClick={() => (query.hasNextPage ? query.fetchNextPage() : setOpen(true))}>
        Show more
      </Button>
    </>
  );
  const advice = cause.severity === 'error' ? 'Replay the file to load it.' : '';
  return (
    <Cause cause={cause} more={more}>
      {findings.map((finding, at) => (
        <FindingEntry
          key={`${at} ${finding.message}`}
          finding={finding}
          place={finding.line !== null && <LineButton line={finding.line} ordinal={finding.ordinal} />}
          cure={isFirstOfValue(finding, findings) && <Cure finding={finding} file={file.name} advice={advice} />}
        />
      ))}
    </Cause>
  );
}

export function Findings({ file }: { file: Shown }) {
  const { query, causes } = usePages({ id: file.id });
  if (query.error && !causes) return <Failed error={query.error} retry={query.refetch} />;
  if (!causes?.length) return null;
  const more = query.hasNextPage && (
    <Button compact onClick={() => query.fetchNextPage()}>
      Show more causes
    </Button>
  );
  return (
    <Card title="Findings" note="Grouped by cause" footer={more}>
      <div className="divided">
        {causes.map((cause) => (
          <FileCause key={`${cause.cause} ${cause.code} ${cause.count}`} file={file} cause={cause} />
        ))}
      </div>
    </Card>
  );
}
