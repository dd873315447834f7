# yaml-language-server: $schema=../../../schemas/layout.json
description: Cost centres.
format: delimited
name_style: pascal
defaults:
  text: { cut: true }

records:
  row:
    - { name: company_code, size: 10, example: BANK1 }
    - { name: cost_centre_code, size: 20 }
    - { name: description, size: 100, optional: true }
