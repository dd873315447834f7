import type { ReactNode } from 'react';
import type { Causes } from '../../operations/results/finding.ts';
import { counted } from '../text/numbers.ts';
import { Status } from '../ui/status.tsx';

export type CauseOf = Causes['causes'][number];

interface Props {
  cause: Pick<CauseOf, 'severity' | 'code' | 'record' | 'field' | 'count'>;
  more?: ReactNode;
  children: ReactNode;
}

/** The findings that share a code and a field. */
export function Cause({ cause: { severity, code, record, field, count }, more, children }: Props) {
  return (
    <div className="cause">
      <div className="row">
        <Status of={severity} />
        <h3>{[record, field].filter(Boolean).join(' › ') || 'The file'}</h3>
        <span className="tag">{code}</span>
        <span className="soft push">{count === 1 ? 'Once' : counted(count, 'time')}</span>
      </div>
      <ul>{children}</ul>
      {more && <div className="cause-more">{more}</div>}
    </div>
  );
}
