<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08">
  <BkToCstmrStmt>
    <GrpHdr><MsgId>M-20270301</MsgId><CreDtTm>2027-03-02T00:30:00+01:00</CreDtTm></GrpHdr>
    <Stmt>
      <Id>S-60</Id>
      <Acct><Id><IBAN>GB82WEST12345698765432</IBAN></Id><Ccy>EUR</Ccy></Acct>
      <Bal>
        <Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp>
        <Amt Ccy="EUR">100.00</Amt><CdtDbtInd>DBIT</CdtDbtInd><Dt><Dt>2027-03-01</Dt></Dt>
      </Bal>
      <Bal>
        <Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp>
        <Amt Ccy="EUR">138.25</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2027-03-01</Dt></Dt>
      </Bal>
      <TxsSummry><TtlNtries><NbOfNtries>2</NbOfNtries><Sum>262.75</Sum></TtlNtries></TxsSummry>
      <Ntry>
        <Amt Ccy="EUR">250.50</Amt><CdtDbtInd>CRDT</CdtDbtInd>
        <Sts><Cd>BOOK</Cd></Sts>
        <BookgDt><Dt>2027-03-01</Dt></BookgDt>
        <BkTxCd><Domn><Cd>PMNT</Cd><Fmly><Cd>RCDT</Cd><SubFmlyCd>ESCT</SubFmlyCd></Fmly></Domn></BkTxCd>
        <NtryDtls>
          <TxDtls>
            <Refs><EndToEndId>INV-17</EndToEndId></Refs>
            <RltdPties><Dbtr><Pty><Nm>Northern Press</Nm></Pty></Dbtr></RltdPties>
            <RmtInf>
              <Ustrd>Invoice 17</Ustrd>
              <Ustrd>Paper &amp; ink</Ustrd>
              <Strd><CdtrRefInf><Ref>RF0000017</Ref></CdtrRefInf></Strd>
            </RmtInf>
          </TxDtls>
        </NtryDtls>
      </Ntry>
      <Ntry>
        <Amt Ccy="EUR">12.25</Amt><CdtDbtInd>DBIT</CdtDbtInd>
        <Sts><Cd>BOOK</Cd></Sts>
        <BookgDt><DtTm>2027-03-01T16:00:00Z</DtTm></BookgDt>
        <BkTxCd><Prtry><Cd>FEE</Cd></Prtry></BkTxCd>
        <AddtlNtryInf>Account fee</AddtlNtryInf>
      </Ntry>
    </Stmt>
  </BkToCstmrStmt>
</Document>
