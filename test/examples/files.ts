// The examples' files, written from their specifications and not from their layouts.
const text = (lines) => lines.map((line) => `${line}\n`).join('');
const csv =
  (header) =>
  (...rows) =>
    text([header, ...rows]);

export const companies = csv('CompanyCode,Description,LocalCurrency');
export const costCentres = csv('CompanyCode,CostCentreCode,Description');
export const branches = csv('CompanyCode,BranchCode,Description,Region');
export const currencies = csv('CompanyCode,CurrencyCode,Description');
export const coa = csv('CompanyCode,BankCode,BankBICode,Description');

const balance = {
  CompanyCode: 'B',
  BalanceDate: '2026-12-31',
  BalanceSource: 'FINANCE',
  Level: 'F1',
  ReportType: 'BS',
  BalanceType: 'ACTUAL',
  BankCode: '1000',
  BranchCode: '001',
  CostCentreCode: 'CC1',
  CurrencyCode: 'GBP',
  BalanceLocal: '1',
  BalanceActual: '2',
  AverageLocal: '',
  AverageActual: '',
  RiskWeightedLocal: '',
  RiskWeightedActual: '',
};

/** Each row is given by how it differs from a good one. */
export const measures = (...rows) =>
  text([Object.keys(balance), ...rows.map((row) => Object.values({ ...balance, ...row }))]);

/** The three tags that name order `number`, and its version. */
export const named = (number, version?) => ({
  PO_REFERENCE: `${number}-9`,
  PO_NUMBER: `${number}-`,
  ITEM_NUMBER: '9',
  PO_VERSION: version,
});

export const validated = {
  COST_CENTRE: 'EXEL',
  CUSTOMER: 'TESCO',
  SOURCE: '101314',
  DESTINATION: '101319',
  CARGO_READY: '16-MAY-2008',
  PROD_TYPE_ID: 'AMBIENT',
  DELIVERY_DATE: '20-MAY-2008',
  UNIT_COST: '7.0095',
  UNIT_CURRENCY: 'USD',
  PO_DU_TYPE: 'PCS',
};

export const order = (number, version?, tags = {}) => ({ ...named(number, version), ...validated, ...tags });

const elements = (tags) =>
  Object.entries(tags)
    .map(([tag, value]) => (value === undefined ? '' : `<${tag}>${value}</${tag}>`))
    .join('');

const eventHeader = elements({
  EVENT_DESTINATION_TYPE: 'MTS',
  EVENT_DESTINATION_NAME: 'IILV',
  EVENT_SOURCE_NAME: 'TESCO GC3',
  EVENT_DATE: '2009021',
  EVENT_TIME: '06:33:01',
  EVENT_ACTION: 'A',
});

/** The nth order is on line n + 1. A tag whose value is undefined is absent. */
export const orders = (...list) =>
  text([
    `<OBS_POM_IN><EVENT><EVENT_HEADER>${eventHeader}</EVENT_HEADER><EVENT_DETAIL><PURCHASE_ORDERS>`,
    ...list.map((tags) => elements({ PURCHASE_ORDER: elements(tags) })),
    '</PURCHASE_ORDERS></EVENT_DETAIL></EVENT></OBS_POM_IN>',
  ]);

/** The name and the text of a day's file, which was made on 1 September 2004. */
export function payments(day, sequence, ...rows) {
  const name = `pf${day}${String(sequence).padStart(3, '0')}.pay`;
  const content = rows.map(
    ({ branch = '004925', item = '4908', line = '1028', value = '1.00' }) =>
      `PAYCR${day}${branch}${item.padEnd(4)}${line.padEnd(10)}${value.padStart(14, '0')}`,
  );
  return [name, text([`PAYHRPOLFS20040901${name}`, ...content, `PAYTR${String(rows.length + 2).padStart(10, '0')}`])];
}
