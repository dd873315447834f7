import type { XmlDocument, XsdValidator } from 'libxml2-wasm';
import { hasSecrets } from '../codec/fields.ts';
import { withoutCtrlZ } from '../codec/fixed/bytes.ts';
import { shortened } from '../codec/judge/wording.ts';
import { openingFault } from '../codec/opening-fault.ts';
import type { Layout, XmlFraming } from '../contract/model.ts';
import { exactSize } from '../contract/scalars.ts';
import { Failure } from '../finding/failure.ts';
import type { Finding } from '../finding/finding.ts';
import { raise } from '../finding/limit.ts';

const BIG_LINES = 1 << 22;

async function validatorOf({
  name,
  text,
}: NonNullable<XmlFraming['xsd']>): Promise<{ validator: XsdValidator; schema: XmlDocument }> {
  const { XmlDocument, XsdValidator } = await import('libxml2-wasm');
  try {
    const schema = XmlDocument.fromString(text);
    return { validator: XsdValidator.fromDoc(schema), schema };
  } catch (error) {
    throw new Failure('usage', `${name} is not a schema that stands alone: ${(error as Error).message.trim()}`);
  }
}

/** The validator holds the whole document, at about ten times its size. */
export function tooLargeToValidate({ limits }: Layout): Finding {
  const message = `The document is larger than the ${exactSize(limits.xsdBytes)} that an XSD check takes`;
  return openingFault('too-long', `${message}; ${raise('max_xsd_size')} or remove \`xsd\``, null);
}

/** Holds a well-formed document, which has no DOCTYPE, to the layout's XSD. */
export async function schemaFindings(
  layout: Layout,
  xsd: NonNullable<XmlFraming['xsd']>,
  bytes: Buffer | undefined,
): Promise<Finding[]> {
  if (!bytes) return [tooLargeToValidate(layout)];
  // The reader passes over a final Ctrl-Z, and the validator would not.
  const content = bytes.subarray(0, withoutCtrlZ(bytes, 0, bytes.length));
  const { validator, schema } = await validatorOf(xsd);
  const { XmlDocument, XmlLibError } = await import('libxml2-wasm');
  let document: XmlDocument | undefined;
  try {
    document = XmlDocument.fromBuffer(content, { option: BIG_LINES });
    validator.validate(document);
    return [];
  } catch (error) {
    if (!(error instanceof XmlLibError)) throw error;
    const secret = hasSecrets(layout);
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
