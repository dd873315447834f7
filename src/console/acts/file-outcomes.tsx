import type { ReactNode } from 'react';
import type { LedgerFile } from '../../operations/results/ledger.ts';
import { counted, grouped, sizeText } from '../text/numbers.ts';
import { capital } from '../text/words.ts';
import { Icon } from '../ui/icon.tsx';
import { Status } from '../ui/status.tsx';
import { Changes } from './changes.tsx';

const SHOWN = 8;

/** What an act makes of each file. `was` is the status that the first of them has now. */
export function FileOutcomes({
  files,
  was,
  children,
}: {
  files: readonly LedgerFile[];
  was?: string;
  children?: ReactNode;
}) {
  return (
    <>
      {files.slice(0, SHOWN).map((file, at) => (
        <div key={file.id} className="lines">
          <div className="row">
            <strong className="prose">{file.name}</strong>
            <span className="row push soft">
              {at === 0 && was === file.status && 'Stays'}
              {at === 0 && was && was !== file.status && (
                <>
                  <Status of={was} />
                  <Icon name="arrow" />
                  <span className="unseen">becomes</span>
                </>
              )}
              <Status of={file.status} />
            </span>
          </div>
          {file.reason && <p className="prose">{capital(file.reason)}</p>}
          {file.direction === 'outbound' && (
            <p className="soft">
              {counted(file.loaded, 'record')}, {sizeText(file.size)}
            </p>
          )}
          {file.direction === 'inbound' && file.loaded > 0 && (
            <p className="soft">
              {grouped(file.read)} read = {grouped(file.loaded)} loaded + {grouped(file.rejected)} rejected +{' '}
              {grouped(file.ignored)} ignored
            </p>
          )}
          {(at === 0 || !was) && <Changes of={file.changes} />}
          {at === 0 && children}
        </div>
      ))}
      {files.length > SHOWN && <p className="lines soft">And {counted(files.length - SHOWN, 'more file')}</p>}
    </>
  );
}
