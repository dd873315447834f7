import { addressOf } from '../api/client.ts';
import { FileLink } from '../files/file-link.tsx';
import { to } from '../shell/route.ts';
import { useMay } from '../shell/session.ts';
import { sizeText } from '../text/numbers.ts';
import { dateText } from '../text/times.ts';
import { Card } from '../ui/card.tsx';
import { Download } from '../ui/download.tsx';
import { Facts } from '../ui/facts.tsx';
import type { Shown } from './shown.ts';

export function Details({ file }: { file: Shown }) {
  const { id, business_date: date, superseded_by, direction } = file;
  const may = useMay();
  const downloads = (
    <>
      <Download compact href={addressOf('download', { id })}>
        Original
      </Download>
      {direction === 'inbound' && file.findings.length > 0 && (
        <Download compact href={addressOf('rejection-report', { id })}>
          Rejection report
        </Download>
      )}
      {may('operator') && direction === 'inbound' && file.outcomes.some(({ status }) => status === 'rejected') && (
        <Download compact href={addressOf('export', { id })}>
          Failed records
        </Download>
      )}
    </>
  );
  return (
    <Card title="Details" footer={downloads}>
      <div className="padded">
        <Facts
          of={{
            'File number': id,
            Interface: <a href={to(['files'], { interface: file.interface })}>{file.interface}</a>,
            Kind: file.kind !== file.interface && file.kind,
            'Business date': date && <a href={to([], { date })}>{dateText(date)}</a>,
            Sequence: file.sequence,
            'Superseded by': superseded_by && <FileLink id={superseded_by} />,
            Size: sizeText(file.size),
            'SHA-256': <code>{file.sha256}</code>,
            'See also': (
              <span className="row">
                {date && <a href={to(['reconciliation'], { date })}>Reconciliation</a>}
                <a href={to(['audit'], { subject: `file ${id}` })}>Audit trail</a>
              </span>
            ),
          }}
        />
      </div>
    </Card>
  );
}
