import { isAscii, isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import { ebcdicTable } from './ebcdic.ts';

/** An encoding, as the contract and the codec need to know it. */
export interface Charset {
  readonly name: string;
  /** `extended` and `ebcdic` take one byte for each character. `wide` ones, such as UTF-16, share no bytes with ASCII. */
  readonly family: 'ascii' | 'utf-8' | 'extended' | 'ebcdic' | 'multibyte' | 'wide';
  /** Undefined if the bytes are not valid. */
  decode(bytes: Buffer): string | undefined;
  /** Undefined if the encoding lacks one of the characters. */
  encode(text: string): Buffer | undefined;
  /** Decodes a stream piece by piece, with U+FFFD for what is not valid. No piece means the end. */
  decoder(): (piece?: Buffer) => string;
}

/** Loaded on demand: it takes 45 ms, and most layouts never need it. */
const iconv = (): typeof import('iconv-lite') => createRequire(import.meta.url)('iconv-lite');

function streamDecoder(name: string): (piece?: Buffer) => string {
  const decoder = iconv().getDecoder(name, { stripBOM: false });
  return (piece) => (piece ? decoder.write(piece) : (decoder.end() ?? ''));
}

const utf8: Charset = {
  name: 'utf-8',
  family: 'utf-8',
  decode: (bytes) => (isUtf8(bytes) ? bytes.toString() : undefined),
  encode: (text) => (text.isWellFormed() ? Buffer.from(text) : undefined),
  decoder: () => streamDecoder('utf-8'),
};

const ascii: Charset = {
  name: 'ascii',
  family: 'ascii',
  decode: (bytes) => (isAscii(bytes) ? bytes.toString() : undefined),
  encode: (text) => (Buffer.byteLength(text) === text.length ? Buffer.from(text) : undefined),
  decoder: () => streamDecoder('utf-8'),
};

function singleByte(name: string, family: Charset['family'], table: string): Charset {
  const byteOf = new Map([...table].map((character, byte) => [character, byte]));
  byteOf.delete('\uFFFD');
  const units = Uint16Array.from(table, (character) => character.charCodeAt(0));
  const lossy = (bytes: Buffer = Buffer.alloc(0)): string => {
    const wide = Buffer.allocUnsafe(2 * bytes.length);
    for (let at = 0; at < bytes.length; at++) wide.writeUInt16LE(units[bytes[at]!]!, 2 * at);
    return wide.toString('utf16le');
  };
  return {
    name,
    family,
    decoder: () => lossy,
    decode(bytes) {
      const text = lossy(bytes);
      return text.includes('\uFFFD') ? undefined : text;
    },
    encode(text) {
      const bytes = [...text].map((character) => byteOf.get(character) ?? -1);
      return bytes.includes(-1) ? undefined : Buffer.from(bytes);
    },
  };
}

function fromIconv(name: string): Charset | undefined {
  const library = iconv();
  if (!library.encodingExists(name) || /^(base64|hex|binary|utf-?7.*)$/.test(name)) return undefined;
  const options = { stripBOM: false, addBOM: false };
  const wide = library.encode('A', name, options).length > 1;
  const table = library.decode(Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), name);
  const narrow = !wide && table.length === 256 && library.encode('一가', name).length === 2;
  if (narrow) return table[65] === 'A' ? singleByte(name, 'extended', table) : undefined;
  return {
    name,
    family: wide ? 'wide' : 'multibyte',
    decoder: () => streamDecoder(name),
    decode(bytes) {
      const text = library.decode(bytes, name, options);
      return text.includes('\uFFFD') ? undefined : text;
    },
    encode(text) {
      const bytes = library.encode(text, name, options);
      return library.decode(bytes, name, options) === text ? bytes : undefined;
    },
  };
}

function find(given: string): Charset | undefined {
  const name = given.toLowerCase();
  if (/^utf-?8$/.test(name)) return utf8;
  if (/^(us-)?ascii$/.test(name)) return ascii;
  // iconv-lite takes these names for windows-1252.
  if (/^(latin-?1|iso[-_]?8859-1)$/.test(name)) {
    return singleByte('iso-8859-1', 'extended', String.fromCharCode(...Array(256).keys()));
  }
  const page = name === 'ebcdic' ? 'cp037' : name.replace(/^(?:cp|ibm)-?0*(\d+)$/, (_, n) => `cp${n.padStart(3, '0')}`);
  const table = ebcdicTable(page);
  return table ? singleByte(page, 'ebcdic', table) : fromIconv(name);
}

const known = new Map<string, Charset | undefined>();

export function charsetNamed(name: string): Charset | undefined {
  if (!known.has(name)) known.set(name, find(name));
  return known.get(name);
}
