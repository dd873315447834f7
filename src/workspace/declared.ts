// A workspace's actions and reports. Each is compiled when it is asked for.
import { basename, dirname, resolve } from 'node:path';
import { type Action, compileAction } from '../contract/action.ts';
import type { Document } from '../contract/document.ts';
import { type FindBase, inherit } from '../contract/extend.ts';
import { compileReport, type Report } from '../contract/report.ts';
import { NotFound } from '../finding/failure.ts';
import { suggestion } from '../finding/nearest.ts';
import { contractsIn } from './contract-files.ts';
import { readDocument } from './documents.ts';
import { isFile, stemOf } from './folders.ts';
import type { Workspace } from './workspace.ts';

export interface Shelf<Contract> {
  readonly folder: string;
  at(path: string): Contract;
  all(workspace: Workspace): Contract[];
  named(workspace: Workspace, name: string): Contract;
}

const beside: FindBase = (name, from) => {
  const path = resolve(dirname(from.file), name);
  return isFile(path) ? readDocument(path) : undefined;
};

function shelf<Contract>(noun: string, compile: (document: Document, name: string) => Contract): Shelf<Contract> {
  const folder = `${noun}s`;
  const at = (path: string): Contract => compile(inherit(readDocument(path), beside), stemOf(path));
  const paths = (workspace: Workspace): string[] => {
    workspace.require();
    return contractsIn(workspace.path(folder));
  };
  return {
    folder,
    at,
    all: (workspace) => paths(workspace).map(at),
    named(workspace, name) {
      const path = paths(workspace).find((each) => stemOf(each) === name);
      if (path !== undefined) return at(path);
      const advice = suggestion(name, paths(workspace).map(stemOf));
      throw new NotFound(`the workspace has no ${noun} named \`${name}\`${advice}`);
    },
  };
}

export const actions: Shelf<Action> = shelf('action', compileAction);
export const reports: Shelf<Report> = shelf('report', compileReport);
export const shelves = [actions, reports];

/** The one that a file lies on, if any. */
export const shelfOf = (path: string): Shelf<unknown> | undefined =>
  shelves.find(({ folder }) => folder === basename(dirname(resolve(path))));
