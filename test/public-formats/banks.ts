// Each function gives a reading in the terms of its folder's expected.json.
import { cents, countsBy, ofType, runsFrom, sum } from './rows.ts';

const centsOf = (rows, field = 'amount') => cents(...rows.map((row) => row[field]));

export function aba({ rows }) {
  const details = ofType(rows, 'detail');
  const debit = centsOf(details.filter((row) => row.transaction_code === '13'));
  const credit = centsOf(details) - debit;
  const [trailer] = ofType(rows, 'trailer');
  return {
    records: countsBy(rows, (row) => ({ header: 0, detail: 1, trailer: 7 })[row._record]),
    computed: {
      net_cents: Math.abs(credit - debit),
      credit_cents: credit,
      debit_cents: debit,
      detail_count: details.length,
    },
    declared: {
      net_cents: cents(trailer.net_total),
      credit_cents: cents(trailer.credit_total),
      debit_cents: cents(trailer.debit_total),
      detail_count: Number(trailer.detail_count),
    },
    withholding_cents: centsOf(details, 'withholding_tax'),
  };
}

const NACHA_CODES = [/file_header/, /batch_header/, /entry/, /batch_control/, /file_control/];
const nachaCode = (row) => [1, 5, 6, 8, 9][NACHA_CODES.findIndex((type) => type.test(row._record))] ?? 7;

function nachaTotals(rows, control) {
  const entries = rows.filter((row) => nachaCode(row) === 6);
  const debit = centsOf(entries.filter((row) => row.transaction_code[1] >= '5'));
  return {
    computed: {
      entry_addenda_count: rows.filter((row) => [6, 7].includes(nachaCode(row))).length,
      entry_hash: Number(sum(entries.map((row) => row.receiving_dfi))) % 1e10,
      debit_cents: debit,
      credit_cents: centsOf(entries) - debit,
    },
    declared: {
      entry_addenda_count: Number(control.entry_addenda_count),
      entry_hash: Number(control.entry_hash),
      debit_cents: cents(control.total_debit),
      credit_cents: cents(control.total_credit),
    },
  };
}

export function nacha({ rows }) {
  const [control] = ofType(rows, 'file_control');
  if (!control) return {};
  const batches = runsFrom(rows, /batch_header/);
  const { computed, declared } = nachaTotals(rows, control);
  return {
    records: countsBy(rows, nachaCode),
    file: {
      computed: { ...computed, batch_count: batches.length, block_count: Math.ceil(rows.length / 10) },
      declared: { ...declared, batch_count: Number(control.batch_count), block_count: Number(control.block_count) },
    },
    batches: batches.map((batch) => ({
      sec: batch[0].standard_entry_class,
      ...nachaTotals(batch, ofType(batch, 'batch_control')[0]),
    })),
  };
}

const BAI2_CODES = {
  file_header: '01',
  group: '02',
  account: '03',
  detail: 16,
  account_trailer: 49,
  group_trailer: 98,
  file_trailer: 99,
};

/** The count of records is known only to the reader, which joins continuations, so it comes from its findings. */
function bai2Totals(rows, trailerType, findings, counts = {}) {
  const [trailer] = ofType(rows, trailerType);
  const total = Number(sum(ofType(rows, 'summary', 'detail').map((row) => row.amount_minor)));
  const wrong = findings.find(({ line, field }) => line === trailer._line && field === 'record_count');
  const members = (count) => Object.fromEntries(Object.entries(counts).map(([key, type]) => [key, count(type)]));
  return {
    computed: {
      total,
      ...members((type) => ofType(rows, type).length),
      records: Number(wrong?.expected ?? trailer.record_count),
    },
    declared: {
      total: Number(trailer.control_total),
      ...members((type) => Number(trailer[`${type}_count`])),
      records: Number(trailer.record_count),
    },
  };
}

export function bai2({ rows, findings }) {
  const records = countsBy(rows, (row) => BAI2_CODES[row._record]);
  if (!records[99]) return { records };
  const file = bai2Totals(rows, 'file_trailer', findings, { groups: 'group' });
  const continuations = file.computed.records - rows.filter((row) => row._record in BAI2_CODES).length;
  return {
    records: { ...records, 88: continuations },
    file,
    groups: runsFrom(rows, /^group$/).map((run) => bai2Totals(run, 'group_trailer', findings, { accounts: 'account' })),
    accounts: runsFrom(rows, /^account$/).map((run) => ({
      account: run[0].account_number,
      details: ofType(run, 'detail').length,
      ...bai2Totals(run, 'account_trailer', findings),
    })),
  };
}

const CAMT_SUMMARY = { TtlNtries: 'entry', TtlCdtNtries: 'credit', TtlDbtNtries: 'debit' };

function camtStatement(run, findings) {
  const [statement] = run;
  const entries = ofType(run, 'entry');
  const [credits, debits] = ['CRDT', 'DBIT'].map((side) => entries.filter((row) => row.credit_debit === side));
  const balances = ofType(run, 'balance');
  const warned = findings.filter(
    ({ record, line }) => record === 'statement' && line >= statement._line && line <= run.at(-1)._line,
  );
  const summary = Object.entries(CAMT_SUMMARY)
    .flatMap(([element, field]) => [
      [`${element}/NbOfNtries`, statement[`${field}_count`]],
      [`${element}/Sum`, statement[`${field}_sum`]],
    ])
    .filter(([, value]) => value !== undefined);
  return {
    id: statement.statement_id,
    account: statement.account,
    entries: entries.length,
    tx_details: ofType(run, 'transaction').length,
    credit_count: credits.length,
    debit_count: debits.length,
    credit_sum: sum(credits.map((row) => row.amount)),
    debit_sum: sum(debits.map((row) => row.amount)),
    signed_entries: entries.map((row) => row.signed_amount),
    balances: balances.map(({ type, signed_amount, currency }) => ({ type, signed_amount, ccy: currency })),
    opening_plus_entries_equals_closing: balances.some(({ type }) => /OPBD|PRCD/.test(type))
      ? !warned.some(({ field }) => field === 'statement_id')
      : null,
    ...(summary.length && {
      summary_declared: Object.fromEntries(summary),
      summary_matches: !warned.some(({ code }) => code === 'total'),
    }),
  };
}

export const camt053 = ({ rows, findings }) => ({
  statements: runsFrom(rows, /^statement$/).map((run) => camtStatement(run, findings)),
});
