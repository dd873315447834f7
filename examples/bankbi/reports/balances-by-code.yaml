# yaml-language-server: $schema=../../../schemas/report.json
title: Balances by BankBI code
description: One date, level and balance type, in local currency. Levels 1 and 2 are never added together.
parameters:
  date:
    type: date
    default: { sql: select max(balance_date) from fact_measure }
  level: { choices: [F1, F2, C1, C2, B1, B2, E1, E2], default: F1 }
  balance_type:
    choices: [ACTUAL, ADJUSTMENT, BUDGET, PEER1, PEER2, PEER3, PEER4, PEER5, FORECAST, PLAN, IFRS]
    default: ACTUAL

parts:
  - sql: >-
      select bankbi_code, description, balance_source, report_type, balance_local
      from balance_by_bankbi_code
      where balance_date = :date and level = :level and balance_type = :balance_type
      order by bankbi_code collate "C", balance_source, report_type
    columns:
      bankbi_code: { label: BankBI code }
      balance_source: { label: Source }
      balance_local: { label: Balance }
