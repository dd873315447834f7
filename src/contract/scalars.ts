import * as z from 'zod';

/** Text, which YAML may have read as a number or a boolean. */
export const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** A whole number from 0. Specifications often write `007`. */
export const count = z
  .union([z.int().min(0), z.string().regex(/^\d{1,9}$/, 'expected a whole number')])
  .transform(Number);

export const positive = count.refine((n) => n > 0, 'expected a whole number from 1');

const UNITS: Readonly<Record<string, number>> = {
  B: 1,
  KB: 1e3,
  MB: 1e6,
  GB: 1e9,
  KiB: 2 ** 10,
  MiB: 2 ** 20,
  GiB: 2 ** 30,
  TB: 1e12,
  TiB: 2 ** 40,
};

/** A number of bytes, such as `20 MiB`. */
export const bytes = z
  .union([z.int().min(1), z.string().regex(/^[1-9]\d* ?(B|[KMGT]i?B)$/, 'expected a size such as 20 MiB')])
  .transform((size) => Number.parseInt(String(size), 10) * (UNITS[String(size).replace(/[\d ]/g, '')] ?? 1));

/** As a contract would write it. */
export function exactSize(size: number): string {
  const unit = ['TiB', 'GiB', 'MiB', 'KiB'].find((name) => size % UNITS[name]! === 0);
  return unit ? `${size / UNITS[unit]!} ${unit}` : `${size.toLocaleString('en')} bytes`;
}

/** One value or a list of them, always given as a list. */
export function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .union([item, z.array(item).min(1)])
    .transform((value) => (Array.isArray(value) ? value : [value]) as z.output<Item>[]);
}
