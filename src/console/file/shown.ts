import type { ResultOf } from '../api/client.ts';

export type Shown = ResultOf<'show'>;
