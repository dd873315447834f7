import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Scratch } from '../operations/premises/scratch.ts';
import { withoutPaths } from './errors.ts';

test('a message names an upload, and not the folder that holds it', () => {
  const scratch = new Scratch(false);
  onTestFinished(() => scratch.remove());
  const path = join(scratch.folder(), 'upload-1', 'pay.zip');
  expect(withoutPaths(`${path} holds 2 files`, '/srv/payments')).toBe('pay.zip holds 2 files');
});
