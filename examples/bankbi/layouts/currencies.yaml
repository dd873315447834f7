# yaml-language-server: $schema=../../../schemas/layout.json
description: Currencies.
format: delimited
name_style: pascal
defaults:
  text: { cut: true }

records:
  row:
    - { name: company_code, size: 10, example: BANK1 }
    - { name: currency_code, size: 3 }
    - { name: description, size: 100, optional: true }
