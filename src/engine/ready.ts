import type { Interface } from '../contract/interface/model.ts';
import type { TableDescription } from '../store/description.ts';
import { type Bound, bind } from './bind.ts';
import type { Engine } from './engine.ts';
import { ensureTarget, targetsOf } from './targets.ts';

