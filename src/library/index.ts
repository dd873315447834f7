// What `import … from 'waybill'` gives.
import { resolve } from 'node:path';
import { pathOf } from './input.ts';
import type { Workspace, WorkspaceOptions } from './workspace.ts';

export type { Total } from '../codec/report.ts';
export type { FieldValue } from '../expression/value.ts';
export type { FindingCode } from '../finding/codes.ts';
export { ContractFailure, Failure, type Problem } from '../finding/failure.ts';
export type { Finding } from '../finding/finding.ts';
export type { Outcome } from '../operations/operation.ts';
export { compileLayout, type LayoutOptions, loadLayout } from './compile.ts';
export type { Input } from './input.ts';
export type { CheckOptions, Layout, LayoutTypes, ReadOptions } from './layout.ts';
export type { Columns, Reading, ReadVerdict } from './reading.ts';
export { Rejected, type Verdict } from './verdict.ts';
export type { Destination, Encoded, WriteOptions, Written } from './writing.ts';
export type { Workspace, WorkspaceOptions };

/** Loads the engine, and opens the workspace in this folder. Close it when done. */
export async function openWorkspace(directory: string | URL, options: WorkspaceOptions = {}): Promise<Workspace> {
  return (await import('./workspace.ts')).open(resolve(pathOf(directory)), options);
}
