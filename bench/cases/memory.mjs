// Memory must not follow the size of the day. The peer is Waybill itself, on a tenth of the files.
import { input } from '../inputs.mjs';
import { check } from './check.mjs';
import { load } from './load.mjs';

const commands = { check, duckdb: (files, scratch) => load(files, scratch, 'duckdb') };

export default Object.entries(commands).map(([name, side]) => ({
  name: `memory-${name}`,
  input: 'tenfold-day',
  target: { growth: 1.2 },
  sides({ files }, scratch, scale) {
    const day = input('day', scale);
    const peer = { name: 'A tenth', ...side(day.files, scratch), inputs: day.files, expected: day.expected };
    return { peer, waybill: side(files, scratch) };
  },
}));
