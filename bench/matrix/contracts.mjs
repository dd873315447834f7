// The one workspace that serves every cell: for each subject, a layout, an interface that loads it, and one that sends it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { subjects } from '../subjects/subjects.mjs';

export const SENT_ON = '2026-03-02';

export function namesOf({ name }) {
  const table = name.replace('-', '_');
  return {
    layout: `${name}-in`,
    sentLayout: `${name}-out`,
    load: `load-${name}`,
    send: `send-${name}`,
    loaded: `${table}_loaded`,
    source: `${table}_source`,
  };
}

/** The keys of `send` that are a built-in format's own, with any more `tables` that they read. */
export function sendingOf({ name, record }) {
  const path = join(import.meta.dirname, 'sends', `${name}.yaml`);
  return existsSync(path) ? parse(readFileSync(path, 'utf8')) : { records: { [record]: null } };
}

function contractsOf(subject) {
  const { layout, sentLayout, load, send, loaded, source } = namesOf(subject);
  const { tables: _, ...own } = sendingOf(subject);
  return [
    [`layouts/${layout}`, subject.layout],
    [`layouts/${sentLayout}`, { extends: layout, name: `${subject.name}_{sequence:0000}.out` }],
    [`interfaces/${load}`, { layout, identity: 'none', load: [{ from: subject.record, into: loaded }] }],
    [
      `interfaces/${send}`,
      { send: { to: 'outbox', layout: sentLayout, daily: { date: 'sent_on' }, from: source, ...own } },
    ],
  ];
}

/** The text of each file by its path. */
export function workspaceFiles() {
  // A server that no cell is using must not take processor time from one that is being timed.
  const settings = { endpoints: { outbox: 'outbox' }, poll: { local: '1 hour', remote: '1 hour' } };
  const files = [['waybill', settings], ...subjects.flatMap(contractsOf)];
  return Object.fromEntries(files.map(([path, keys]) => [`${path}.yaml`, stringify(keys)]));
}
