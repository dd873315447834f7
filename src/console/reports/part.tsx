import { useState } from 'react';
import type { ReportColumn, ReportPart } from '../../operations/results/report.ts';
import { addressOf } from '../api/client.ts';
import { useRead } from '../api/reading.ts';
import { grouped } from '../text/numbers.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Download } from '../ui/download.tsx';
import { RowPager } from '../ui/pager.tsx';
import { Empty, Refusal } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Value } from '../ui/value.tsx';
import { PartChart } from './part-chart.tsx';

export const PAGE = 100;

type Row = ReportPart['rows'][number];

/** An integer may be a code, such as an item's, so only decimals and a chart's own figures take commas. */
function columnOf({ chart }: ReportPart, { name, label, type }: ReportColumn, at: number): Column<Row> {
  const isFigure = type === 'number' && name !== chart?.x;
  const isQuantity = (value: unknown) => isFigure && (chart !== null || String(value).includes('.'));
  return {
    title: label,
    kind: isFigure ? 'number' : type === 'text' ? undefined : 'short',
    cell({ [at]: value }) {
      if (value !== null && isQuantity(value)) return grouped(String(value));
      return (
        <Value of={type === 'timestamp' && typeof value === 'string' ? value.replace('T', ' ').slice(0, 19) : value} />
      );
    },
  };
}

interface Props {
  asked: { report: string; values: string[] };
  /** Its first page, which came with the report. */
  first: ReportPart;
  title: string;
  /** Whether it has the page to itself, and so room for its chart and its table at once. */
  alone: boolean;
}

export function Part({ asked, first, title, alone }: Props) {
  const [offset, setOffset] = useState(0);
  const [hasTable, setHasTable] = useState(alone || !first.chart);
  const input = { ...asked, part: first.name };
  const later = useRead('report', { ...input, offset, limit: PAGE }, { enabled: offset > 0, steady: true });
  const part = (offset > 0 && later.data?.parts[0]) || first;
  const controls = (
    <>
      {first.chart && !alone && (
        <Button compact look="plain" icon="table" onClick={() => setHasTable(!hasTable)}>
          {hasTable ? 'Hide table' : 'Show table'}
        </Button>
      )}
      <Download
        compact
        look="plain"
        label={`Export ${title} as CSV`}
        href={addressOf('export-report', { ...input, to: 'csv' })}
      >
        CSV
      </Download>
    </>
  );
  if (first.rows.length === 0)
    return (
      <Card title={title}>
        <Empty icon="chart" title="No rows to show" />
      </Card>
    );
  const pager = (
    <RowPager offset={part.offset} shown={part.rows.length} size={PAGE} more={part.more} onMove={setOffset} />
  );
  return (
    <Card title={title} controls={controls} footer={(part.more || part.offset > 0) && pager}>
      <Refusal error={later.error} />
      {part.chart && <PartChart part={part} title={title} />}
      {hasTable && (
        <Table label={title} rows={part.rows} columns={part.columns.map((column, at) => columnOf(part, column, at))} />
      )}
    </Card>
  );
}
