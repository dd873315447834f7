import { join } from 'node:path';
import { expect, test } from 'vitest';
import { brief, inPieces, layoutOf } from '../../test/support/codec.ts';
import { folderWith } from '../../test/support/waybill.ts';
import { Reader } from './reader.ts';

const XSD = `<schema xmlns="http://www.w3.org/2001/XMLSchema">
  <element name="all"><complexType><sequence>
    <element name="n" type="byte" maxOccurs="unbounded"/>
  </sequence></complexType></element>
</schema>`;

const layoutWith = (xsd, sensitive = false) =>
  layoutOf(
    `format: xml\nxsd: all.xsd\nrecords:\n  n: { path: all/n, fields: [{ name: n, path: ., sensitive: ${sensitive} }] }`,
    { text: () => xsd },
  );

const SOURCES = {
  'a file': (content) => ({ name: 'a.xml', path: join(folderWith({ 'a.xml': content }), 'a.xml') }),
  'a stream that opens only once': (content) => {
    const pieces = (async function* () {
      yield* inPieces(Buffer.from(content), 5);
    })();
    return { name: 'a.xml', open: () => pieces };
  },
};

const findingsOf = async (layout, source) => (await new Reader({ workers: 0 }).check(layout, [source]))[0].findings;

test.each(Object.keys(SOURCES))('%s is held to the XSD', async (kind) => {
  const check = async (content) => brief(await findingsOf(layoutWith(XSD), SOURCES[kind](content)));
  expect(await check('<all><n>1</n></all>\r\n\x1a')).toEqual([]);
  expect(await check('<all>\n<n>1</n>\n<n>4321</n></all>')).toEqual(['3:1 schema']);
  expect(await check('<all><n>4321</n>')).toEqual(['1:17 malformed']);
});

test("a finding of the XSD's quotes the value, unless the layout has a sensitive field", async () => {
  const shown = async (sensitive) =>
    JSON.stringify(await findingsOf(layoutWith(XSD, sensitive), SOURCES['a file']('<all><n>4321</n></all>')));
  expect(await shown(false)).toContain('4321');
  expect(await shown(true)).toMatch(/^(?!.*4321).*Element 'n' is not valid/);
});

test('an XSD that is no schema is a mistake in the contract', async () => {
  await expect(findingsOf(layoutWith('<nope/>'), SOURCES['a file']('<all/>'))).rejects.toMatchObject({ kind: 'usage' });
});
