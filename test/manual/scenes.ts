// What each page's commands take for granted. `files` are written, the lines of `before` are run, and the page's own
// commands must then print each of `shows`. A workspace is the folder `work`. `smaller` replaces a large volume.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { root } from '../support/waybill.ts';
import { blocksOf } from './pages.ts';

const shipped = (path) => readFileSync(join(root, path));
const blockWith = (page, language, text) =>
  blocksOf(join(root, 'docs', page), language).find(({ body }) => body.includes(text)).body;

const template = 'waybill init work && cd work';
const loaded = [template, 'waybill load payments samples/*'];
const polfs = 'waybill init work --example polfs-sapads && cd work';
const payroll = { 'work/payroll.ach': shipped('formats/samples/nacha.ach') };

const tables = `
create table job (job_id text primary key, status text, ended timestamp, note text);
insert into job (job_id, status) values ('J1', 'P'), ('J2', 'P');
create table branch (fad text primary key);
create table dim_account (code text primary key, description text);
insert into dim_account values ('1000', 'Cash');
create table payment (trading_date date, branch text, line text, item_id integer, value numeric(9, 2));
insert into payment values ('2027-03-01', '004925', '1028', 4908, 12.50);`;

export const scenes = {
  'docs/actions.md': {
    files: {
      'work/waybill.yaml': blockWith('actions.md', 'yaml', 'editable:'),
      'work/actions/complete-job.yaml': blockWith('actions.md', 'yaml', 'Complete an open job'),
      'work/reports/payments.yaml': blockWith('actions.md', 'yaml', 'Payments by branch'),
      'work/schema/001_tables.sql': tables,
      'work/branches.csv': 'fad\n004925\n',
    },
    before: ['cd work'],
    shows: [/"updated": 1/, /branches\.csv.*1 added/, /004925 +4908 +12\.50/],
  },
  'docs/alerts.md': {
    before: [template, 'echo H > payments_20270301.txt', 'waybill load payments payments_20270301.txt # exits 1'],
    shows: [/dismissed/i],
  },
  'docs/authoring.md': {
    files: {
      'work/fields.txt': blockWith('tutorial.md', 'text file=fields.txt', 'Header record'),
      'work/march.csv': 'day,amount\n2027-03-01,12.50\n',
      'work/april.csv': 'day,amount\n2027-04-01,7.25\n',
      'work/accounts.cpy': '       01  ACCOUNT.\n           05  BALANCE  PIC S9(3) COMP-3.\n',
      'work/ACCOUNTS.DAT': Buffer.from('123c456d', 'hex'),
    },
    before: [
      template,
      String.raw`sed 's/\\d{8}/\\d{6,8}/; s/width: 20/&, optional: true/' layouts/payments.yaml > layouts/payments-v2.yaml`,
      'git init -q -b main && git add . && git -c user.name=test -c user.email=test@example.com commit -qm Start',
    ],
    shows: [/ACCOUNTS\.DAT +2 records/, blockWith('authoring.md', 'text', 'payment.account: its pattern')],
  },
  'docs/commands.md': {
    files: payroll,
    before: [...loaded, 'cp samples/* inbox/'],
    shows: [/2027-03-05 +2040\.00/, /outbox\/payments_20270301\.txt/],
  },
  'docs/console.md': { before: [template], shows: [/night-desk +.*operator/, /prometheus +.*viewer/] },
  'docs/endpoints.md': {
    files: { 'work/readings.zip': zipSync({ 'readings.csv': shipped('formats/samples/nem12.csv') }) },
    before: [template, 'gzip < samples/payments_20270301.txt > payments_20270301.txt.gz'],
    shows: [/accepted +readings\.csv/, /accepted +payments_20270301\.txt/],
  },
  'docs/layouts.md': {
    files: {
      ...payroll,
      'work/meters.csv': shipped('formats/samples/nem12.csv'),
      'work/sample.aba': shipped('formats/samples/aba.aba'),
    },
    before: ['cd work', 'waybill convert aba sample.aba --to jsonl > rows.jsonl'],
    shows: [/accepted +payroll\.ach/, /^_line,/m],
  },
  'docs/ledger.md': {
    before: [polfs, 'waybill load sapads-payments samples/pf20040804001.pay'],
    shows: [/pf20040804001\.pay/, /5 added/, /PAYCR20040804004925/],
  },
  'docs/library.md': { shows: [/nacha\.ts/] },
  'docs/operations.md': { before: loaded, shows: [/paused/i, /restored/i] },
  'docs/receiving.md': {
    before: [template, 'cp samples/* inbox/ && cp samples/* inbox/payments_20261231.txt'],
    shows: [/payments_20261231\.txt/, /payments_20270301\.txt/],
  },
  'docs/sending.md': {
    before: [polfs, `waybill sql --write "insert into polfs_transaction values ('2026-12-01', '004925', 4908, 12.50)"`],
    shows: [/delivered +pf20261201\d+\.pay/],
  },
  'template/README.md': { before: [template], shows: [/Birch & Daughters/] },
  'examples/bankbi/README.md': { smaller: ['--records 10000', '--records 200'], shows: [/accepted +measures_f1\.csv/] },
  'examples/epod-ttm/README.md': { shows: [/TRP/, /DEL/] },
  'examples/horizon-mi/README.md': {
    smaller: ['--records 1000000', '--records 2000 --files single'],
    shows: [/horizon-mi .* 1 of 129/],
  },
  'examples/polfs-sapads/README.md': {
    smaller: ['--records 128000', '--records 500'],
    shows: [/acknowledged/, /in the source = /],
  },
  'examples/purchase-orders/README.md': { smaller: ['--orders 1000', '--orders 100'], shows: [/partial/] },
};

/** By how the line starts. */
export const notRun = {
  'waybill serve': 'it does not end; test/service runs it',
  'waybill demo': 'it plays a week of every example, which the demo’s own test does once',
};
