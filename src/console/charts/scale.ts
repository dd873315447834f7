/** Round values, about four of them, that reach from `low` to `high`. `steps` replaces 1, 2, 5, 10 and so on. */
export function ticksOver(low: number, high: number, steps?: readonly number[]): number[] {
  const rough = (high - low || Math.abs(high) || 4) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const candidates = steps ?? [1, 2, 5, 10].map((factor) => factor * power);
  const step =
    candidates.find((candidate) => candidate >= rough) ?? Math.ceil(rough / candidates.at(-1)!) * candidates.at(-1)!;
  const first = Math.floor(low / step);
  const last = Math.max(Math.ceil(high / step), first + 1);
  return Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
}

export function ticksFromZero(values: readonly number[]): number[] {
  return ticksOver(Math.min(0, ...values), Math.max(0, ...values));
}
