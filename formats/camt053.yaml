# yaml-language-server: $schema=../schemas/layout.json
description: >-
  An ISO 20022 bank statement, camt.053.001, in versions 02 to 13. Version 08 is written.
  Times that carry an offset are taken to UTC. A statement that does not balance is read, with a warning.
format: xml
namespace:
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.08
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.02
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.03
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.04
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.05
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.06
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.07
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.09
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.10
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.11
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.12
  - urn:iso:std:iso:20022:tech:xsd:camt.053.001.13
unknown_elements: ignore
ordered: true
defaults:
  all: { optional: true }
  decimal: { scale: 5, precision: 23 }
  timestamp: { offset: utc, cut: true }

field_sets:
  money:
    - { name: amount, path: Amt, type: decimal, optional: false, check: amount >= 0 }
    - { name: currency, path: Amt/@Ccy, pattern: '[A-Z]{3}', optional: false }
    - { name: credit_debit, path: CdtDbtInd, codes: [CRDT, DBIT], optional: false }
    - { name: signed_amount, value: case when credit_debit = 'DBIT' then -amount else amount end }

  carried_down:
    - { name: statement_id, value: statement.statement_id }
    - { name: account, value: statement.account }

records:
  message:
    path: Document/BkToCstmrStmt
    fields:
      - { name: message_id, path: GrpHdr/MsgId, size: 35, optional: false }
      - { name: created, path: GrpHdr/CreDtTm, type: timestamp, optional: false }
      - { name: recipient_name, path: GrpHdr/MsgRcpt/Nm, size: 140 }
      - { name: page, path: GrpHdr/MsgPgntn/PgNb, type: integer }
      - { name: last_page, path: GrpHdr/MsgPgntn/LastPgInd, type: flag, flags: [true, false], means: { 1: true, 0: false } }
      - { name: information, path: GrpHdr/AddtlInf, size: 500 }
      - { record: statement, min: 1 }

  statement:
    path: Stmt
    fields:
      - { name: statement_id, path: Id, size: 35, optional: false }
      - { name: electronic_sequence, path: ElctrncSeqNb, type: integer }
      - { name: legal_sequence, path: LglSeqNb, type: integer }
      - { name: created, path: CreDtTm, type: timestamp }
      - { name: period_start, path: FrToDt/FrDtTm, type: timestamp }
      - { name: period_end, path: FrToDt/ToDtTm, type: timestamp }
      - { name: copy_or_duplicate, path: CpyDplctInd, codes: [CODU, COPY, DUPL] }
      - { name: iban, path: Acct/Id/IBAN, pattern: &iban '[A-Z]{2}\d{2}[A-Za-z0-9]{1,30}' }
      - { name: other_account_id, path: Acct/Id/Othr/Id, size: 34 }
      - { name: account, value: 'coalesce(iban, other_account_id)', message: The account needs an IBAN or an Othr/Id }
      - { name: currency, path: Acct/Ccy, pattern: '[A-Z]{3}' }
      - { name: account_name, path: Acct/Nm, size: 70 }
      - { name: owner_name, path: Acct/Ownr/Nm, size: 140 }
      - { name: servicer_bic, path: [Acct/Svcr/FinInstnId/BICFI, Acct/Svcr/FinInstnId/BIC], pattern: &bic '[A-Z0-9]{4}[A-Z]{2}[A-Z0-9]{2}([A-Z0-9]{3})?' }
      - { name: servicer_name, path: Acct/Svcr/FinInstnId/Nm, size: 140 }
      - { record: balance, min: 1 }
      - { name: entry_count, path: TxsSummry/TtlNtries/NbOfNtries, type: integer, equals: count(entry), else: warn }
      - { name: entry_sum, path: TxsSummry/TtlNtries/Sum, type: decimal, equals: sum(entry.amount), else: warn }
      - name: credit_count
        path: TxsSummry/TtlCdtNtries/NbOfNtries
        type: integer
        equals: count(entry) filter (where entry.credit_debit = 'CRDT')
        else: warn
      - name: credit_sum
        path: TxsSummry/TtlCdtNtries/Sum
        type: decimal
        equals: sum(entry.amount) filter (where entry.credit_debit = 'CRDT')
        else: warn
      - name: debit_count
        path: TxsSummry/TtlDbtNtries/NbOfNtries
        type: integer
        equals: count(entry) filter (where entry.credit_debit = 'DBIT')
        else: warn
      - name: debit_sum
        path: TxsSummry/TtlDbtNtries/Sum
        type: decimal
        equals: sum(entry.amount) filter (where entry.credit_debit = 'DBIT')
        else: warn
      - { record: entry }
      - { record: statement_note }
    rules:
      - { check: iban is null or other_account_id is null, message: 'An account has an IBAN or an Othr/Id, never both' }
      - { check: 'mod97(substr(iban, 5) || left(iban, 4)) = 1', else: warn, message: 'The IBAN {iban} fails its check digits' }
      - field: statement_id
        else: warn
        check: >-
          coalesce(max(balance.signed_amount) filter (where balance.type = 'OPBD'), max(balance.signed_amount) filter (where balance.type = 'PRCD'))
          + sum(entry.signed_amount) filter (where entry.status = 'BOOK')
          = max(balance.signed_amount) filter (where balance.type = 'CLBD')
        message: >-
          The opening balance and booked entries of {sum(entry.signed_amount) filter (where entry.status = 'BOOK')}
          do not make the closing balance of {max(balance.signed_amount) filter (where balance.type = 'CLBD')}

  balance:
    path: Bal
    fields:
      - include: carried_down
      - name: type
        description: OPBD opening booked, PRCD closed the day before, CLBD closing booked, CLAV closing available, and others.
        path: Tp/CdOrPrtry/Cd
        size: 4
        required: proprietary_type is null
      - { name: proprietary_type, path: Tp/CdOrPrtry/Prtry, size: 35 }
      - include: money
      - { name: date, path: Dt/Dt, type: date, required: date_time is null }
      - { name: date_time, path: Dt/DtTm, type: timestamp }

  entry:
    description: One booking on the account.
    path: Ntry
    fields:
      - include: carried_down
      - { name: entry_reference, path: NtryRef, size: 35 }
      - include: money
      - { name: reversal, path: RvslInd, type: flag, flags: [true, false], means: { 1: true, 0: false } }
      - { name: status, path: [Sts/Cd, Sts/Prtry, Sts], size: 35, optional: false, description: 'BOOK, PDNG or INFO.' }
      - { name: booking_date, path: BookgDt/Dt, type: date }
      - { name: booking_time, path: BookgDt/DtTm, type: timestamp }
      - { name: value_date, path: ValDt/Dt, type: date }
      - { name: value_time, path: ValDt/DtTm, type: timestamp }
      - { name: servicer_reference, path: AcctSvcrRef, size: 35 }
      - { name: domain, path: BkTxCd/Domn/Cd, size: 4 }
      - { name: family, path: BkTxCd/Domn/Fmly/Cd, size: 4 }
      - { name: sub_family, path: BkTxCd/Domn/Fmly/SubFmlyCd, size: 4 }
      - { name: proprietary_code, path: BkTxCd/Prtry/Cd, size: 35 }
      - { name: proprietary_issuer, path: BkTxCd/Prtry/Issr, size: 35 }
      - { record: entry_details }
      # Counting them also holds a large entry whole, so that its last element is still read.
      - { name: transaction_count, value: count(transaction) }
      - { name: information, path: AddtlNtryInf, size: 500 }

  entry_details:
    description: The batch behind an entry, if there is one, and its transactions.
    path: NtryDtls
    fields:
      - { name: batch_message_id, path: Btch/MsgId, size: 35 }
      - { name: batch_payment_id, path: Btch/PmtInfId, size: 35 }
      - { name: batch_count, path: Btch/NbOfTxs, type: integer }
      - { name: batch_amount, path: Btch/TtlAmt, type: decimal }
      - { name: batch_currency, path: Btch/TtlAmt/@Ccy, pattern: '[A-Z]{3}' }
      - { name: batch_credit_debit, path: Btch/CdtDbtInd, codes: [CRDT, DBIT] }
      - { record: transaction }

  transaction:
    path: TxDtls
    fields:
      - include: carried_down
      - { name: booking_date, value: entry.booking_date, optional: true }
      - { name: message_id, path: Refs/MsgId, size: 35 }
      - { name: servicer_reference, path: Refs/AcctSvcrRef, size: 35 }
      - { name: payment_id, path: Refs/PmtInfId, size: 35 }
      - { name: instruction_id, path: Refs/InstrId, size: 35 }
      - { name: end_to_end_id, path: Refs/EndToEndId, size: 35 }
      - { name: uetr, path: Refs/UETR, pattern: '[a-f0-9]{8}-[a-f0-9]{4}-4[a-f0-9]{3}-[89ab][a-f0-9]{3}-[a-f0-9]{12}' }
      - { name: transaction_id, path: Refs/TxId, size: 35 }
      - { name: mandate_id, path: Refs/MndtId, size: 35 }
      - { name: cheque_number, path: Refs/ChqNb, size: 35 }
      - { name: amount, path: Amt, type: decimal, description: Version 02 has only transaction_amount. }
      - { name: currency, path: Amt/@Ccy, pattern: '[A-Z]{3}' }
      - { name: credit_debit, path: CdtDbtInd, codes: [CRDT, DBIT], default: entry.credit_debit }
      - { name: instructed_amount, path: AmtDtls/InstdAmt/Amt, type: decimal }
      - { name: instructed_currency, path: AmtDtls/InstdAmt/Amt/@Ccy, pattern: '[A-Z]{3}' }
      - { name: transaction_amount, path: AmtDtls/TxAmt/Amt, type: decimal }
      - { name: transaction_currency, path: AmtDtls/TxAmt/Amt/@Ccy, pattern: '[A-Z]{3}' }
      - { name: debtor_name, path: [RltdPties/Dbtr/Pty/Nm, RltdPties/Dbtr/Nm], size: 140 }
      - { name: debtor_iban, path: RltdPties/DbtrAcct/Id/IBAN, pattern: *iban }
      - { name: debtor_other_account_id, path: RltdPties/DbtrAcct/Id/Othr/Id, size: 34 }
      - { name: ultimate_debtor_name, path: [RltdPties/UltmtDbtr/Pty/Nm, RltdPties/UltmtDbtr/Nm], size: 140 }
      - { name: creditor_name, path: [RltdPties/Cdtr/Pty/Nm, RltdPties/Cdtr/Nm], size: 140 }
      - { name: creditor_iban, path: RltdPties/CdtrAcct/Id/IBAN, pattern: *iban }
      - { name: creditor_other_account_id, path: RltdPties/CdtrAcct/Id/Othr/Id, size: 34 }
      - { name: ultimate_creditor_name, path: [RltdPties/UltmtCdtr/Pty/Nm, RltdPties/UltmtCdtr/Nm], size: 140 }
      - { name: debtor_bic, path: [RltdAgts/DbtrAgt/FinInstnId/BICFI, RltdAgts/DbtrAgt/FinInstnId/BIC], pattern: *bic }
      - { name: creditor_bic, path: [RltdAgts/CdtrAgt/FinInstnId/BICFI, RltdAgts/CdtrAgt/FinInstnId/BIC], pattern: *bic }
      - { name: purpose, path: Purp/Cd, size: 4 }
      - { name: remittance_text, path: RmtInf/Ustrd, join: "\n" }
      - { record: remittance }
      - { name: return_reason, path: RtrInf/Rsn/Cd, size: 4 }
      - { name: return_information, path: RtrInf/AddtlInf, join: "\n" }
      - { name: information, path: AddtlTxInf, size: 500 }

  remittance:
    description: Structured remittance information.
    path: RmtInf/Strd
    fields:
      - { name: document_numbers, path: RfrdDocInf/Nb, join: "\n" }
      - { name: reference_type, path: CdtrRefInf/Tp/CdOrPrtry/Cd, size: 4 }
      - { name: proprietary_reference_type, path: CdtrRefInf/Tp/CdOrPrtry/Prtry, size: 35 }
      - { name: creditor_reference, path: CdtrRefInf/Ref, size: 35 }
      - { name: information, path: AddtlRmtInf, join: "\n" }

  statement_note:
    description: A record of its own, since it comes after all the entries of a statement of any size.
    path: AddtlStmtInf
    fields:
      - { name: text, path: ., size: 500 }
