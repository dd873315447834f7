# yaml-language-server: $schema=../../../schemas/layout.json
description: Balances, at one level in each file.
format: delimited
name_style: pascal
defaults:
  text: { cut: true }
  decimal: { precision: 19, scale: 4 }

records:
  row:
    - { name: company_code, size: 10, example: BANK1 }
    - { name: balance_date, type: date }
    - { name: balance_source, codes: [FINANCE, CUSTOMER, BUSINESS, EMPLOYEE] }
    - name: level
      codes: [F1, C1, B1, E1, F2, C2, B2, E2]
      example: F1
      check: level = previous.level
      message: { check: 'One file has one level, but {level} follows {previous.level}' }
    - name: report_type
      check: case when level in ('F1', 'F2') then report_type in ('BS', 'PL') else report_type = level end
      message: { check: 'ReportType {report_type} does not suit level {level}: it is BS or PL at F1 and F2, and otherwise the level' }
    - { name: balance_type, codes: [ACTUAL, ADJUSTMENT, BUDGET, PEER1, PEER2, PEER3, PEER4, PEER5, FORECAST, PLAN, IFRS] }
    - { name: bank_code, size: 50, default: &missing "'***'" }
    - { name: branch_code, size: 20, default: *missing }
    - { name: cost_centre_code, size: 20, default: *missing }
    - { name: currency_code, size: 3, default: *missing }
    - { name: balance_local, type: decimal }
    - { name: balance_actual, type: decimal }
    - { name: average_local, type: decimal, default: balance_local }
    - { name: average_actual, type: decimal, default: balance_actual }
    - { name: risk_weighted_local, type: decimal, default: balance_local }
    - { name: risk_weighted_actual, type: decimal, default: balance_actual }
