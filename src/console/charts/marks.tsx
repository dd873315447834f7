import type { ReactNode } from 'react';
import type { Scale } from './frame.tsx';

/** A gap is null. */
export type Values = readonly (number | null)[];

export const seriesColour = (index: number): string => `var(--series-${index % 6})`;

interface BarsProps {
  scale: Scale;
  values: Values;
  colour(index: number): string;
  /** Which of how many bars in each slot these are. */
  place?: readonly [number, number];
}

export function Bars({ scale, values, colour, place: [nth, of] = [0, 1] }: BarsProps) {
  const width = Math.min((scale.slot * 0.7) / of, 40);
  return values.map(
    (value, index) =>
      value !== null && (
        <rect
          key={index}
          x={scale.x(index) + (nth - of / 2) * width}
          y={scale.y(Math.max(value, 0))}
          width={width}
          height={Math.max(Math.abs(scale.y(value) - scale.y(0)), 1)}
          rx={Math.min(2, width / 4)}
          fill={colour(index)}
        />
      ),
  );
}

export function Line({ scale, values, colour }: { scale: Scale; values: Values; colour: string }) {
  const points = values.flatMap((value, index) => (value === null ? [] : [[scale.x(index), scale.y(value)] as const]));
  return (
    <g fill={colour}>
      <polyline points={points.join(' ')} fill="none" stroke={colour} strokeWidth={2} strokeLinejoin="round" />
      {scale.slot > 8 && points.map(([x, y]) => <circle key={x} cx={x} cy={y} r={3} />)}
    </g>
  );
}

/** A level for each slot, such as its deadline. */
export function Levels({ scale, values }: { scale: Scale; values: Values }) {
  const steps = values.map((value, index) =>
    value === null ? '' : `M${scale.x(index) - scale.slot / 2} ${scale.y(value)}h${scale.slot}`,
  );
  return <path className="level" d={steps.join('')} />;
}

/** Marks what stands out by its shape, for whoever cannot tell its colour. */
export const Diamond = ({ x, y, colour }: { x: number; y: number; colour: string }) => (
  <path d={`M${x} ${y - 5}l5 5-5 5-5-5z`} fill={colour} />
);

export function Key({ mark, children }: { mark: ReactNode; children: string }) {
  return (
    <span className="key">
      <svg width="14" height="14" aria-hidden="true">
        {mark}
      </svg>
      {children}
    </span>
  );
}

export const Swatch = ({ colour }: { colour: string }) => (
  <rect x={2} y={2} width={10} height={10} rx={2} fill={colour} />
);
