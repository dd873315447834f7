import { Fragment } from 'react';
import type { ReportPart } from '../../operations/results/report.ts';
import { Frame } from '../charts/frame.tsx';
import { Bars, Key, Line, Swatch, seriesColour, type Values } from '../charts/marks.tsx';
import { ticksFromZero } from '../charts/scale.ts';
import { grouped } from '../text/numbers.ts';
import { shortDate } from '../text/times.ts';

interface Series {
  readonly label: string;
  /** Exact, for reading. */
  readonly texts: readonly string[];
  /** Floats, which only size the marks. */
  readonly values: Values;
}

function seriesOf({ columns, rows }: ReportPart, name: string): Series {
  const at = columns.findIndex((column) => column.name === name);
  const cells = rows.map((row) => row[at] ?? null);
  return {
    label: columns[at]!.label,
    texts: cells.map((cell) => (cell === null ? '–' : String(cell))),
    values: cells.map((cell) => (cell !== null && Number.isFinite(Number(cell)) ? Number(cell) : null)),
  };
}

/** Names need room to be read, so their bars lie on their sides. */
function Ranking({ names, series }: { names: readonly string[]; series: readonly Series[] }) {
  const all = series.flatMap(({ values }) => values.map((value) => value ?? 0));
  const low = Math.min(0, ...all);
  const share = (value: number) => `${(100 * value) / (Math.max(0, ...all) - low || 1)}%`;
  return (
    <div className="ranking padded">
      {names.map((name, row) =>
        series.map(({ values, texts }, at) => (
          <Fragment key={`${row} ${at}`}>
            <span title={name}>{at === 0 && name}</span>
            <svg aria-hidden="true">
              <rect
                x={share(Math.min(values[row] ?? 0, 0) - low)}
                width={share(Math.abs(values[row] ?? 0))}
                height="100%"
                rx={2}
                fill={seriesColour(at)}
              />
            </svg>
            <span className="cell-number">{grouped(texts[row]!)}</span>
          </Fragment>
        )),
      )}
    </div>
  );
}

export function PartChart({ part, title }: { part: ReportPart; title: string }) {
  const { kind, x, y } = part.chart!;
  const names = seriesOf(part, x).texts;
  const series = y.map((name) => seriesOf(part, name));
  const { type } = part.columns.find((column) => column.name === x)!;
  return (
    <>
      <div className="row legend">
        {series.map(({ label }, at) => (
          <Key key={label} mark={<Swatch colour={seriesColour(at)} />}>
            {label}
          </Key>
        ))}
      </div>
      {kind === 'bar' && type === 'text' ? (
        <Ranking names={names} series={series} />
      ) : (
        <Frame
          label={`${title}, as a chart. Its table has the figures.`}
          slots={names.map((name) => (type === 'date' && /^\d{4}-/.test(name) ? shortDate(name) : name))}
          ticks={ticksFromZero(series.flatMap(({ values }) => values.map((value) => value ?? 0)))}
          tip={(row) => (
            <>
              <strong>{names[row]}</strong>
              {series.map(({ label, texts }) => (
                <span key={label}>
                  {label}: {grouped(texts[row]!)}
                </span>
              ))}
            </>
          )}
        >
          {(scale) =>
            series.map(({ label, values }, at) =>
              kind === 'line' ? (
                <Line key={label} scale={scale} values={values} colour={seriesColour(at)} />
              ) : (
                <Bars
                  key={label}
                  scale={scale}
                  values={values}
                  colour={() => seriesColour(at)}
                  place={[at, series.length]}
                />
              ),
            )
          }
        </Frame>
      )}
    </>
  );
}
