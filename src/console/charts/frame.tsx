// The axes, grid and pointer's tip that every chart shares. Its marks are drawn by the caller.
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { rounded } from '../text/numbers.ts';

export interface Scale {
  /** The middle of a slot. */
  x(index: number): number;
  y(value: number): number;
  readonly slot: number;
}

interface Props {
  /** Says what the chart shows, to someone who cannot see it. */
  label: string;
  slots: readonly string[];
  ticks: readonly number[];
  tickText?(value: number): string;
  tip(index: number): ReactNode;
  children(scale: Scale): ReactNode;
}

const HEIGHT = 210;
const [RIGHT, TOP, BOTTOM] = [16, 20, 26];
const LETTER = 6.6;

function useWidth() {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(600);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry!.contentRect.width));
    observer.observe(holder.current!);
    return () => observer.disconnect();
  }, []);
  return [holder, width] as const;
}

export function Frame({ label, slots, ticks, tickText = rounded, tip, children }: Props) {
  const [holder, width] = useWidth();
  const [pointed, setPointed] = useState(-1);
  const [low, high] = [ticks[0]!, ticks.at(-1)!];
  const left = 24 + LETTER * Math.max(...ticks.map((tick) => tickText(tick).length));
  const slot = Math.max(width - left - RIGHT, 1) / Math.max(slots.length, 1);
  const x = (index: number) => left + slot * (index + 0.5);
  const y = (value: number) => TOP + ((high - value) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const labelWidth = Math.max(...slots.map((text) => text.length)) * LETTER + 12;
  const every = Math.ceil(labelWidth / slot);
  const isPointing = pointed >= 0 && pointed < slots.length;
  return (
    <div
      className="chart"
      ref={holder}
      onPointerMove={(event) =>
        setPointed(Math.floor((event.clientX - event.currentTarget.getBoundingClientRect().left - left) / slot))
      }
      onPointerLeave={() => setPointed(-1)}
    >
      <svg role="img" aria-label={label} width="100%" height={HEIGHT}>
        {isPointing && (
          <rect className="pointed" x={x(pointed) - slot / 2} y={TOP} width={slot} height={HEIGHT - TOP - BOTTOM} />
        )}
        {ticks.map((tick) => (
          <g key={tick}>
            <line className="grid" x1={left} x2={width - RIGHT} y1={y(tick)} y2={y(tick)} />
            <text x={left - 8} y={y(tick) + 4} textAnchor="end">
              {tickText(tick)}
            </text>
          </g>
        ))}
        {slots.map(
          (text, index) =>
            index % every === 0 &&
            x(index) + labelWidth / 2 - 6 < width && (
              <text key={index} x={x(index)} y={HEIGHT - 7} textAnchor="middle">
                {text}
              </text>
            ),
        )}
        {children({ x, y, slot })}
      </svg>
      {isPointing && (
        <div
          className="tip"
          style={x(pointed) < width / 2 ? { left: x(pointed) + 14 } : { right: width - x(pointed) + 14 }}
        >
          {tip(pointed)}
        </div>
      )}
    </div>
  );
}
