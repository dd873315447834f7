import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, root, waybill } from '../support/waybill.ts';

const LAYOUT = join(root, 'examples', 'purchase-orders', 'layouts', 'orders.yaml');
const OPENING = '<OBS_POM_IN><EVENT><EVENT_DETAIL><PURCHASE_ORDERS>\n';
const CLOSING = '</PURCHASE_ORDERS></EVENT_DETAIL></EVENT></OBS_POM_IN>\n';

/** Checks a document with `megabyte` in it 200 times, under a heap of 128 MB. */
function checkLarge(opening, megabyte, closing) {
  const path = join(folderWith({ 'large.xml': opening }), 'large.xml');
  for (let i = 0; i < 200; i++) appendFileSync(path, megabyte);
  appendFileSync(path, closing);
  const result = waybill(['check', LAYOUT, path, '--json'], { env: { NODE_OPTIONS: '--max-old-space-size=128' } });
  expect(result.stderr).toBe('');
  return result.json().files[0];
}

test('200 MB of XML streams under a 128 MB heap', () => {
  const order = `<PURCHASE_ORDER><PO_REFERENCE>1</PO_REFERENCE><ITEM_DESCRIPTION>${'a'.repeat(400)}</ITEM_DESCRIPTION></PURCHASE_ORDER>\n`;
  const { status, records } = checkLarge(OPENING, Buffer.from(order.repeat(2000)), CLOSING);
  expect([status, records.order]).toEqual(['accepted', 400_000]);
});

test('one huge text node is refused, with its place and the key that raises the limit', () => {
  const [open, close] = ['<PURCHASE_ORDER><PO_REFERENCE>', '</PO_REFERENCE></PURCHASE_ORDER>'];
  const { findings } = checkLarge(OPENING + open, Buffer.alloc(1 << 20, 'a'), close + CLOSING);
  expect(findings).toMatchObject([
    { code: 'too-long', line: 2, column: open.length + 1, message: expect.stringContaining('max_record_size') },
  ]);
});
