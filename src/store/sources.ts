import type { ColumnSource, ColumnType } from './store.ts';

export function sourceType(source: ColumnSource): ColumnType {
  switch (source.of) {
    case 'value':
      return source.field.type;
    case 'constant':
      return source.type;
    case 'sent':
      return { kind: 'text', scale: 0 };
    case 'state':
      return { kind: 'integer', scale: 0, precision: 1 };
    default:
      return { kind: 'integer', scale: 0, precision: 18 };
  }
}
