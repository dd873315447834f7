import { amended, useRoute } from '../shell/route.ts';
import { grouped } from '../text/numbers.ts';
import { Button, LinkButton } from './button.tsx';

/** For a list that runs from the newest back. `next` starts its older page. */
export function OlderPager({ shown, next }: { shown: string; next: number | string | null }) {
  const { before } = useRoute().query;
  return (
    <>
      {shown}
      <span className="row push">
        {before && (
          <LinkButton compact href={amended({ before: undefined })}>
            Newest
          </LinkButton>
        )}
        {next !== null && (
          <LinkButton compact href={amended({ before: next })}>
            Older
          </LinkButton>
        )}
      </span>
    </>
  );
}

interface Props {
  offset: number;
  shown: number;
  size: number;
  more: boolean;
  total?: number;
  onMove(offset: number): void;
}

export function RowPager({ offset, shown, size, more, total, onMove }: Props) {
  const all = total ?? (more ? undefined : offset + shown);
  return (
    <>
      Rows {grouped(offset + 1)} to {grouped(offset + shown)}
      {all !== undefined && ` of ${grouped(all)}`}
      {(offset > 0 || more) && (
        <span className="row push">
          <Button compact disabled={offset === 0} onClick={() => onMove(Math.max(offset - size, 0))}>
            Previous
          </Button>
          <Button compact disabled={!more} onClick={() => onMove(offset + size)}>
            Next
          </Button>
        </span>
      )}
    </>
  );
}
