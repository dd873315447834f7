# yaml-language-server: $schema=../../../schemas/layout.json
description: The bank itself.
format: delimited
name_style: pascal
defaults:
  text: { cut: true }

records:
  row:
    - { name: company_code, size: 10, example: BANK1 }
    - { name: description, size: 100, optional: true }
    - { name: local_currency, size: 3, optional: true }
