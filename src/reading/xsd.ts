import { createReadStream } from 'node:fs';
import { XmlDocument, XmlLibError, XsdValidator } from 'libxml2-wasm';
import { shortened } from '../codec/judge/wording.ts';
import { openingFault } from '../codec/opening.ts';
import type { Layout, XmlFraming } from '../contract/model.ts';
import { everyField } from '../contract/uses.ts';
import { Failure } from '../finding/failure.ts';
import type { Finding } from '../finding/finding.ts';
import type { Source } from './source.ts';

/** The validator holds the whole document, at about ten times its size. */
const MAX_BYTES = 100 << 20;
const BIG_LINES = 1 << 22;

function validatorOf({ name, text }: NonNullable<XmlFraming['xsd']>): { validator: XsdValidator; schema: XmlDocument } {
  try {
    const schema = XmlDocument.fromString(text);
    return { validator: XsdValidator.fromDoc(schema), schema };
  } catch (error) {
    throw new Failure('usage', `${name} is not a schema that stands alone: ${(error as Error).message.trim()}`);
  }
}

/** Holds a well-formed document, which has no DOCTYPE, to the layout's XSD. */
export async function schemaFindings(
  layout: Layout,
  xsd: NonNullable<XmlFraming['xsd']>,
  source: Source,
): Promise<Finding[]> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of 'path' in source ? createReadStream(source.path) : source.open()) {
    size += piece.length;
    if (size > MAX_BYTES)
      return [
        openingFault(
          'too-long',
          `An XSD check takes documents of up to ${MAX_BYTES >> 20} MiB; remove \`xsd\` to read this one`,
          null,
        ),
      ];
    pieces.push(Buffer.from(piece));
  }
  const { validator, schema } = validatorOf(xsd);
  let document: XmlDocument | undefined;
  try {
    document = XmlDocument.fromBuffer(Buffer.concat(pieces), { option: BIG_LINES });
    validator.validate(document);
    return [];
  } catch (error) {
    if (!(error instanceof XmlLibError)) throw error;
    const secret = layout.records.flatMap(everyField).some((field) => field.sensitive);
    return error.details.map(({ message, line, col }) => {
      const plain = message.trim().replace(/\{[^{}' ]*:[^{}' ]*\}/g, '');
      // The validator quotes values, and does not know which are sensitive.
      const text = secret
        ? `${/^Element '[^']*'/.exec(plain)?.[0] ?? 'The document'} is not valid`
        : plain.replace(/'([^']{81,})'/g, (_, long) => `'${shortened(long)}'`);
      return { ...openingFault('schema', `${xsd.name}: ${text}`, line || null), column: line ? col || 1 : null };
    });
  } finally {
    for (const held of [document, validator, schema]) held?.dispose();
  }
}
