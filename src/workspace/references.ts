// Names that one file of a workspace takes from another, which neither can check alone.

import { dirname, resolve } from 'node:path';
import { isHoliday } from '../contract/calendar.ts';
import type { Document, Path } from '../contract/document.ts';
import type { WorkspaceSettings } from '../contract/workspace.ts';
import { suggestion } from '../finding/nearest.ts';
import { readDocument } from './documents.ts';
import { SETTINGS_FILE } from './folders.ts';
import type { Workspace } from './workspace.ts';

/** Every text at a dotted path, in which `*` is any key. A list stands for its items. */
function textsAt(data: unknown, steps: readonly string[], path: Path = []): [Path, string][] {
  if (Array.isArray(data)) return data.flatMap((item, at) => textsAt(item, steps, [...path, at]));
  const [step, ...rest] = steps;
  if (step === undefined) return typeof data === 'string' ? [[path, data]] : [];
  return Object.entries(Object(data)).flatMap(([key, value]) =>
    step === '*' || step === key ? textsAt(value, rest, [...path, key]) : [],
  );
}

function check(document: Document, keys: readonly string[], noun: string, known: readonly string[]): void {
  for (const [path, name] of keys.flatMap((key) => textsAt(document.data, key.split('.')))) {
    if (known.includes(name) || (path.includes('holidays') && isHoliday(name))) continue;
    document.report(path, `there is no ${noun} named \`${name}\`${suggestion(name, known)}`);
  }
}

function checkInterface(document: Document, { endpoints, channels, holidays }: WorkspaceSettings): void {
  check(document, ['receive.from', 'send.to', 'acknowledge.to', 'answers.from'], 'endpoint', Object.keys(endpoints));
  check(document, ['then.*.to'], 'channel', Object.keys(channels));
  check(document, ['expect.holidays', 'send.daily.holidays'], 'list of holidays', Object.keys(holidays));
}

function checkRoutes(document: Document, workspace: Workspace): void {
  const top = workspace.env === undefined ? '' : `environments.${workspace.env}.`;
  check(document, [`${top}alerts.to`], 'channel', Object.keys(workspace.settings().channels));
  check(document, [`${top}alerts.interfaces`], 'interface', workspace.contracts.interfaceNames());
}

/** Throws a `ContractFailure` if this file of the workspace names something that it lacks, under `--env`. */
export function checkReferences(workspace: Workspace, path: string): void {
  const isSettings = resolve(path) === workspace.path(SETTINGS_FILE);
  if (!workspace.exists() || !(isSettings || dirname(resolve(path)) === workspace.path('interfaces'))) return;
  const document = readDocument(path);
  if (isSettings) checkRoutes(document, workspace);
  else checkInterface(document, workspace.settings());
  document.finish();
}
