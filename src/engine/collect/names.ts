// Which of a folder's names are an interface's to collect.
import { parse } from 'node:path';
import { fileNamePattern } from '../../codec/file-name.ts';
import { globs } from '../../contract/glob.ts';
import type { Interface } from '../../contract/interface/model.ts';
import { outcomes } from '../../contract/interface/receive.ts';
import type { Endpoint } from '../../transport/transport.ts';

const UNFINISHED = ['.*', '~$*', '*~', '*.tmp', '*.temp', '*.part', '*.partial', '*.filepart', '*.crdownload'];
const BY_PRODUCTS = ['*.done', '*.ok', '*.ack', '*.sig', '*.sha256', 'Thumbs.db', 'desktop.ini'];

/** Fills a template such as `{stem}.done` from a file's name. */
export function nameFrom(template: string, name: string, id?: number | null): string {
  const { name: stem, ext } = parse(name);
  const values: Record<string, string> = { name, stem, extension: ext.slice(1), id: String(id) };
  return template.replace(/\{(\w+)\}/g, (_, key: string) => values[key]!);
}

const patternOf = (template: string): string => template.replace(/\{[^{}]*\}/g, '*');

/** The files that must be beside one before it is collected. */
export function companionsOf({ receive }: Interface): string[] {
  return receive?.marker ? [receive.marker] : [];
}

function byProductsOf(contract: Interface, { settings }: Endpoint): string[] {
  const templates = [settings.temporary, settings.marker, ...companionsOf(contract)];
  return [...UNFINISHED, ...BY_PRODUCTS, ...templates.map(patternOf)];
}

/** What the contract spells out, such as `*.ack`, it collects, although such names are otherwise passed over. */
function passedOver(contract: Interface, endpoint: Endpoint): RegExp {
  const { match, ignore = [] } = contract.receive!;
  const spelt = match ?? contract.kinds.flatMap((kind) => kind.match ?? kind.layout.fileName?.text ?? []);
  const isSpelt = (pattern: string): boolean => spelt.some((text) => globs([pattern]).test(text));
  return globs([...ignore, ...byProductsOf(contract, endpoint).filter((pattern) => !isSpelt(pattern))]);
}

function wantedBy({ receive, kinds }: Interface): (name: string) => boolean {
  const patterns = receive!.match
    ? [globs(receive!.match)]
    : kinds.map(({ match, layout }) =>
        match === undefined && layout.fileName ? fileNamePattern(layout.fileName) : globs([match ?? '*']),
      );
  return (name) => patterns.some((pattern) => pattern.test(name));
}

export function claimedBy(contract: Interface, endpoint: Endpoint): (name: string) => boolean {
  const [isWanted, passed] = [wantedBy(contract), passedOver(contract, endpoint)];
  return (name) => isWanted(name) && !passed.test(name);
}

/** The names that are no surprise in a folder that this interface collects from. */
export function expectedBy(contract: Interface, endpoint: Endpoint): (name: string) => boolean {
  const receive = contract.receive!;
  const renamed = outcomes
    .map((outcome) => receive[outcome])
    .flatMap((way) => (typeof way === 'object' && way.move === undefined ? patternOf(way.rename!) : []))
    .filter((pattern) => /[a-z]/i.test(pattern));
  const others = globs([...(receive.ignore ?? []), ...byProductsOf(contract, endpoint), ...renamed]);
  const isWanted = wantedBy(contract);
  return (name) => isWanted(name) || others.test(name);
}
