import type { ReactNode } from 'react';
import type { FileResult } from '../../operations/results/file.ts';
import { grouped } from '../text/numbers.ts';

export type Finding = FileResult['findings'][number];

function Marked({ excerpt: { text, from, width } }: { excerpt: NonNullable<Finding['excerpt']> }) {
  return (
    <pre className="excerpt">
      {text.slice(0, from)}
      <mark>{text.slice(from, from + width) || ' '}</mark>
      {text.slice(from + width)}
    </pre>
  );
}

export function FindingText({ finding, bare }: { finding: Finding; bare?: boolean }) {
  const { message, expected, found, cause, excerpt, count, lastLine } = finding;
  const isFoundNews = found !== undefined && (expected !== undefined || !message.includes(found));
  return (
    <div className="finding">
      <p className="prose">{message}</p>
      {(expected !== undefined || isFoundNews) && (
        <p className="prose soft">
          {expected !== undefined && (
            <>
              Expected <span className="stated">{expected}</span>{' '}
            </>
          )}
          {isFoundNews && (
            <>
              Found <code>{found}</code>
            </>
          )}
        </p>
      )}
      {excerpt && !bare && <Marked excerpt={excerpt} />}
      {cause && !message.includes(cause) && <p className="prose soft">Likely cause: {cause}</p>}
      {count > 1 && (
        <p className="soft">
          And {grouped(count - 1)} more like it{lastLine ? `, up to line ${grouped(lastLine)}` : ''}
        </p>
      )}
    </div>
  );
}

export function FindingEntry({ finding, place, cure }: { finding: Finding; place?: ReactNode; cure?: ReactNode }) {
  return (
    <li className="entry">
      <span className="place">
        {place || (finding.line === null ? finding.record === null && 'Whole file' : `Line ${grouped(finding.line)}`)}
      </span>
      <FindingText finding={finding} />
      {cure}
    </li>
  );
}
