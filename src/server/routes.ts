// Every operation that the API offers. A route has the name of its command, where there is one.
import { parse } from 'node:path';
import type * as z from 'zod';
import { addToken, addUser, removeToken, removeUser, users } from '../operations/access/accounts.ts';
import { lint } from '../operations/contracts/lint.ts';
import { doctor } from '../operations/doctor/doctor.ts';
import { exportFailed } from '../operations/exchange/export.ts';
import { loadUploaded } from '../operations/exchange/load.ts';
import { pause, resume } from '../operations/exchange/pause.ts';
import { backout, redeliver, replay, resolve } from '../operations/exchange/repairs.ts';
import { run } from '../operations/exchange/run.ts';
import { seen } from '../operations/exchange/seen.ts';
import { send } from '../operations/exchange/send.ts';
import { tryFiles } from '../operations/exchange/try.ts';
import { check } from '../operations/files/check.ts';
import { convert } from '../operations/files/convert.ts';
import { write } from '../operations/files/write.ts';
import { audit, exportAudit } from '../operations/ledger/audit.ts';
import { files } from '../operations/ledger/files.ts';
import { findings } from '../operations/ledger/findings.ts';
import { inspect } from '../operations/ledger/inspect.ts';
import { original } from '../operations/ledger/original.ts';
import { reconcile } from '../operations/ledger/reconcile.ts';
import { reportOnFile } from '../operations/ledger/rejection-report.ts';
import { search } from '../operations/ledger/search.ts';
import { show } from '../operations/ledger/show.ts';
import { trace } from '../operations/ledger/trace.ts';
import { auditResult } from '../operations/results/audit.ts';
import { causesResult } from '../operations/results/finding.ts';
import { inspectionResult } from '../operations/results/inspection.ts';
import { interfacesResult } from '../operations/results/interfaces.ts';
import { reconciliationResult } from '../operations/results/reconciliation.ts';
import { searchResult } from '../operations/results/search.ts';
import { doAction, listActions } from '../operations/tables/do.ts';
import { exportReport } from '../operations/tables/export-report.ts';
import { importRows } from '../operations/tables/import.ts';
import { listReports, runReport } from '../operations/tables/reports.ts';
import { confinedSql } from '../operations/tables/sql.ts';
import { addRow, editRow, listTables, removeRow, tableRows } from '../operations/tables/tables.ts';
import { alerts } from '../operations/watch/alerts.ts';
import { interfaces } from '../operations/watch/interfaces.ts';
import { days, status } from '../operations/watch/status.ts';
import { alertsResult, daysResult, statusResult } from './results/days.ts';
import * as declared from './results/declared.ts';
import * as ofFiles from './results/files.ts';
import * as running from './results/running.ts';
import { get, post } from './route.ts';
import { rowsAsJson } from './rows.ts';

export const routes = {
  status: get('/api/status', { operation: status, result: statusResult }),
  days: get('/api/days', { operation: days, result: daysResult }),
  alerts: get('/api/alerts', { operation: alerts, result: alertsResult, page: 'last' }),
  interfaces: get('/api/interfaces', { operation: interfaces, result: interfacesResult }),
  dismiss: post('/api/alerts/:id/resolve', { operation: resolve, result: ofFiles.repairedResult }),
  reconcile: get('/api/reconciliation', { operation: reconcile, result: reconciliationResult }),
  search: get('/api/search', { operation: search, result: searchResult }),
  trace: get('/api/trace', { operation: trace, result: ofFiles.traceResult }),
  audit: get('/api/audit', { operation: audit, result: auditResult, page: 'last' }),
  'export-audit': get('/api/audit.csv', { operation: exportAudit, written: () => 'audit.csv' }),

  files: get('/api/files', { operation: files, result: ofFiles.filesResult, page: 'last' }),
  show: get('/api/files/:id', { operation: show, result: ofFiles.showResult }),
  findings: get('/api/files/:id/findings', { operation: findings, result: causesResult }),
  inspect: get('/api/files/:id/lines', { operation: inspect, result: inspectionResult }),
  download: get('/api/files/:id/original', { operation: original, streamed: (file) => file }),
  'rejection-report': get('/api/files/:id/report', { operation: reportOnFile, streamed: (file) => file }),
  export: get('/api/files/:id/failed', { operation: exportFailed, written: ({ name }) => name }),
  replay: post('/api/files/:id/replay', { operation: replay, result: ofFiles.repairedResult }),
  backout: post('/api/files/:id/backout', { operation: backout, result: ofFiles.backedOutResult }),
  redeliver: post('/api/files/:id/redeliver', { operation: redeliver, result: ofFiles.repairedResult }),
  resolve: post('/api/files/:id/resolve', { operation: resolve, result: ofFiles.repairedResult }),

  run: post('/api/run', { operation: run, result: running.passResult }),
  load: post('/api/interfaces/:interface/load', {
    operation: loadUploaded,
    upload: 'files',
    result: ofFiles.actedResult,
  }),
  try: post('/api/interfaces/:interface/try', { operation: tryFiles, upload: 'files', result: ofFiles.triedResult }),
  send: post('/api/interfaces/:interface/send', { operation: send, result: running.sendingResult }),
  seen: post('/api/interfaces/:interface/seen', { operation: seen, result: running.seenResult }),
  pause: post('/api/interfaces/:interface/pause', { operation: pause, result: running.pausedResult }),
  resume: post('/api/interfaces/:interface/resume', { operation: resume, result: running.pausedResult }),

  doctor: post('/api/doctor', { operation: doctor, result: running.doctorResult, quotesPaths: true }),
  lint: get('/api/lint', { operation: lint, withheld: ['contracts'], result: running.lintResult, quotesPaths: true }),
  check: post('/api/contracts/:contract/check', { operation: check, upload: 'files', result: ofFiles.checkedResult }),
  convert: post('/api/contracts/:contract/convert', {
    operation: convert,
    upload: 'file',
    written: ({ files }, { to }) => `${parse(files[0]!.name).name}.${to}`,
  }),
  write: post('/api/contracts/:contract/write', {
    operation: write,
    upload: 'rows',
    written: ({ output }, { contract }) => output?.name ?? String(contract),
  }),

  actions: get('/api/actions', { operation: listActions, result: declared.actionsResult }),
  do: post('/api/actions/:action', { operation: doAction, result: declared.actionResult }),
  reports: get('/api/reports', { operation: listReports, result: declared.reportsResult }),
  report: get('/api/reports/:report', { operation: runReport, result: declared.reportResult }),
  'export-report': get('/api/reports/:report/export', { operation: exportReport, written: ({ name }) => name }),
  tables: get('/api/tables', { operation: listTables, result: declared.tablesResult }),
  'table-rows': get('/api/tables/:table', { operation: tableRows, result: declared.tableResult }),
  'add-row': post('/api/tables/:table/add', { operation: addRow, result: declared.editResult }),
  'edit-row': post('/api/tables/:table/edit', { operation: editRow, result: declared.editResult }),
  'remove-row': post('/api/tables/:table/remove', { operation: removeRow, result: declared.editResult }),
  import: post('/api/tables/:table/import', { operation: importRows, upload: 'file', result: ofFiles.importedResult }),
  sql: post('/api/sql', { operation: confinedSql, result: ofFiles.rowsResult, streamed: rowsAsJson }),

  users: get('/api/users', { operation: users, result: running.accountsResult }),
  'add-user': post('/api/users', { operation: addUser, withheld: ['passwordFile'], result: running.userResult }),
  'remove-user': post('/api/users/:name/remove', { operation: removeUser, result: running.namedResult }),
  'add-token': post('/api/tokens', { operation: addToken, result: running.tokenResult }),
  'remove-token': post('/api/tokens/:name/remove', { operation: removeToken, result: running.namedResult }),
};

/** The commands that have no route, and why. */
export const withoutRoute: Readonly<Record<string, string>> = {
  demo: 'it makes workspaces of its own, and starts a server for them',
  init: 'it makes a workspace, and a server already has one',
  infer: "it writes a layout into the workspace, which changes only through the user's own git",
  sample: 'it writes files of any size into a folder that the caller names, for whoever edits the contracts',
  docs: 'it writes a page and a kit into folders that the caller names, for whoever edits the contracts',
  table: 'its parts are the routes tables, table-rows, add-row, edit-row and remove-row',
  types: "it writes source code for a program, which is built from the workspace's own files",
  completion: 'it serves a shell',
  test: 'it tries contracts on a store of its own, before they reach a server',
  diff: "it compares contracts by their paths, which lie outside a server's workspace",
  serve: 'it is the server',
  backup: "it writes every table, unmasked, to a folder on the server's machine",
  restore: 'it needs an empty store, which a server does not have',
  verify: 'it reads the whole archive, which takes longer than a request may',
  prune: 'the server does it by itself, as a task of each pass',
};

export type Routes = typeof routes;
export type InputOf<Name extends keyof Routes> = z.input<Routes[Name]['operation']['input']>;
export type ResultOf<Name extends keyof Routes> = Awaited<ReturnType<Routes[Name]['operation']['run']>>;
