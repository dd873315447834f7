# yaml-language-server: $schema=../../../schemas/report.json
title: Balances by BankBI code
extends: shared/balances.yaml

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
