// Which of a folder's names are an interface's to collect.
import { fileNamePattern } from '../../codec/file-name.ts';
import { globs } from '../../contract/glob.ts';
import type { Interface } from '../../contract/interface/model.ts';
import { outcomes } from '../../contract/interface/receive.ts';
import type { Endpoint } from '../../transport/transport.ts';
import { innerName } from '../../wrapping/names.ts';

const UNFINISHED = ['.*', '~$*', '*~', '*.tmp', '*.temp', '*.part', '*.partial', '*.filepart', '*.crdownload'];
const BY_PRODUCTS = ['*.done', '*.ok', '*.ack', '*.sig', '*.sha256', 'Thumbs.db', 'desktop.ini'];

const patternOf = (template: string): string => template.replace(/\{[^{}]*\}/g, '*');

/** The files that must be beside one before it is collected. */
export function companionsOf({ receive, unwrap }: Interface): string[] {
  return [receive?.marker, unwrap?.signature, unwrap?.checksum].flatMap((template) => template ?? []);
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

function wantedBy({ receive, kinds, unwrap }: Interface): (name: string) => boolean {
  const stated = receive!.match && globs(receive!.match);
  if (stated) return (name) => stated.test(name);
  const patterns = kinds.map(({ match, layout }) =>
    match === undefined && layout.fileName ? fileNamePattern(layout.fileName) : globs([match ?? '*']),
  );
  return (name) => patterns.some((pattern) => pattern.test(innerName(name, unwrap)));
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
