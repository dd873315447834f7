# yaml-language-server: $schema=../../../schemas/interface.json
description: The branch counters' transactions, cash accounts and client summaries, into management information.
layout: horizon
receive: { from: inbox, match: '*.TPB' }
business_date: TFH.business_date

# Names come round again each year.
identity: [file.name, file.business_date]

counted_as: TFH.file_type
expect:
  files: { TMSTX: 64, TMSCA: 64, TMSCT: 1 }
  by: next day 03:00

load:
  - { from: OTX, into: mi_transaction, set: &day { business_date: file.business_date } }
  - { from: CAC, into: mi_cash_account, set: *day }
  - { from: STX, into: mi_stock, set: *day }
  - { from: CLT, into: mi_client_summary, set: *day }
