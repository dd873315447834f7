// Files in the built-in formats that report on accounts and meters, with their totals worked out apart from Waybill.

import { digits } from '../../examples/generating.mjs';
import { decimal } from '../totals.mjs';
import { company, pick } from './records.mjs';

const DETAILS_IN_AN_ACCOUNT = 200;
export const READINGS_IN_A_DAY = 48;
const DAYS_IN_A_CHANNEL = 28;

export function* bai2(count, { random, amount }) {
  let [total, accounts] = [0, 0];
  yield '01,EXBANK,MILLS,270302,0600,1,,,2/\n02,MILLS,EXBANK,1,270301,2400,USD,2/\n';
  for (let done = 0; done < count; done += DETAILS_IN_AN_ACCOUNT) {
    const details = Math.min(DETAILS_IN_AN_ACCOUNT, count - done);
    let control = random(0, 9_000_000);
    yield `03,${1_000_000 + ++accounts},USD,010,${control},,/\n`;
    for (let number = done; number < done + details; number++) {
      const cents = amount(1, 900_000);
      control += cents;
      const references = `B${digits(number, 8)},INV${random(1, 99_999)}`;
      yield `16,${pick(random, [165, 195, 475, 495])},${cents},${pick(random, '01Z')},${references},${company(random)}/\n`;
    }
    yield `49,${control},${details + 2}/\n`;
    total += control;
  }
  const records = count + 2 * accounts;
  yield `98,${total},${accounts},${records + 2}/\n99,${total},1,${records + 4}/\n`;
}

/** The count is of readings, in whole days. On one day in ten, events give the readings their quality. */
export function* nem12(count, { random, amount }) {
  yield '100,NEM12,202703030415,EXMDP,EXRETAIL\r\n';
  for (let day = 0; day < count / READINGS_IN_A_DAY; day++) {
    if (day % DAYS_IN_A_CHANNEL === 0) yield `200,EX${digits(day, 8)},E1,1,E1,N1,M${day},kWh,30,20270601\r\n`;
    const readings = Array.from({ length: READINGS_IN_A_DAY }, () => decimal(amount(0, 9999), 3));
    const varies = random(0, 9) === 0;
    yield `300,202702${digits(1 + (day % DAYS_IN_A_CHANNEL), 2)},${readings},${varies ? 'V' : 'A'},,,20270302031000,\r\n`;
    if (varies) yield '400,1,20,A,,\r\n400,21,48,S14,1,\r\n';
  }
  yield '900\r\n';
}

const money = (cents) =>
  `<Amt Ccy="EUR">${decimal(Math.abs(cents), 2)}</Amt><CdtDbtInd>${cents < 0 ? 'DBIT' : 'CRDT'}</CdtDbtInd>`;

const balance = (code, cents) => `
      <Bal><Tp><CdOrPrtry><Cd>${code}</Cd></CdOrPrtry></Tp>${money(cents)}<Dt><Dt>2027-03-01</Dt></Dt></Bal>`;

const entry = (cents, number, random) => `
      <Ntry>
        <NtryRef>N${number}</NtryRef>${money(cents)}<Sts><Cd>BOOK</Cd></Sts>
        <BookgDt><Dt>2027-03-01</Dt></BookgDt><ValDt><Dt>2027-03-0${random(1, 3)}</Dt></ValDt>
        <BkTxCd><Domn><Cd>PMNT</Cd><Fmly><Cd>RCDT</Cd><SubFmlyCd>ESCT</SubFmlyCd></Fmly></Domn></BkTxCd>
        <NtryDtls><TxDtls>
          <Refs><EndToEndId>E2E-${random(1, 1e9)}</EndToEndId></Refs>
          <RltdPties>
            <Dbtr><Pty><Nm>${company(random)}</Nm></Pty></Dbtr>
            <DbtrAcct><Id><IBAN>DE${random(10, 99)}37040044${digits(random(1, 1e9), 10)}</IBAN></Id></DbtrAcct>
          </RltdPties>
          <RmtInf><Ustrd>Invoice ${random(1, 99_999)}</Ustrd></RmtInf>
        </TxDtls></NtryDtls>
      </Ntry>`;

export function* camt053(count, { random, amount }) {
  const amounts = Array.from({ length: count }, () => amount(1, 900_000) * pick(random, [1, -1]));
  const closing = amounts.reduce((sum, cents) => sum + cents);
  yield `<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08">
  <BkToCstmrStmt>
    <GrpHdr><MsgId>M-20270301</MsgId><CreDtTm>2027-03-02T00:30:00+01:00</CreDtTm></GrpHdr>
    <Stmt>
      <Id>S-60</Id>
      <Acct><Id><IBAN>GB82WEST12345698765432</IBAN></Id><Ccy>EUR</Ccy></Acct>`;
  yield balance('OPBD', 0) + balance('CLBD', closing);
  for (const [at, cents] of amounts.entries()) yield entry(cents, at + 1, random);
  yield '\n    </Stmt>\n  </BkToCstmrStmt>\n</Document>\n';
}
