# yaml-language-server: $schema=../../../schemas/layout.json
description: The chart of accounts, mapped to BankBI's codes.
format: delimited
name_style: pascal
defaults:
  text: { cut: true }

records:
  row:
    - { name: company_code, size: 10, example: BANK1 }
    - { name: bank_code, size: 50 }
    - { name: bankbi_code, column: BankBICode, size: 9 }
    - { name: description, size: 100, optional: true }
