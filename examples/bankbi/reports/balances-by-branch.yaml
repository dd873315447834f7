# yaml-language-server: $schema=../../../schemas/report.json
title: Balances by branch
extends: shared/balances.yaml

parts:
  - sql: >-
      select branch_code, description, balance_source, report_type, balance_local
      from balance_by_branch
      where balance_date = :date and level = :level and balance_type = :balance_type
      order by branch_code collate "C", balance_source, report_type
    columns:
      branch_code: { label: Branch }
      balance_source: { label: Source }
      balance_local: { label: Balance }
