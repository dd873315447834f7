# yaml-language-server: $schema=../schemas/layout.json
description: An Australian direct entry (ABA, Cemtex) file of credits and debits. Amounts are in dollars.
format: fixed
encoding: ascii
record_length: 120
line_end: crlf
structure: header detail+ trailer

records:
  header:
    - { is: 0 }
    # The standard leaves these three blank. Some banks want the funding account in them.
    - { name: bsb, width: 7, optional: true, pattern: '\d{3}-\d{3}' }
    - { name: account_number, width: 9, align: right, optional: true, sensitive: true }
    - { name: reserved, width: 1, optional: true }
    - { name: reel_sequence, picture: 9(2) }
    - { name: bank, width: 3, description: 'The abbreviation of the user''s bank, such as CBA.' }
    - { name: reserved_2, width: 7, optional: true }
    - { name: user_name, width: 26 }
    - { name: user_id, width: 6, pattern: '\d{6}', description: The direct entry user number. }
    - { name: description, width: 12 }
    - { name: processing_date, type: date, format: ddMMyy }
    - { name: processing_time, type: time, format: HHmm, optional: true, description: Blank in the standard. }
    - { name: reserved_3, width: 36, optional: true }

  detail:
    - { is: 1 }
    - { name: bsb, width: 7, pattern: '\d{3}-\d{3}' }
    - { name: account_number, width: 9, align: right, sensitive: true }
    - name: indicator
      description: N for new or changed details, T for a drawing under a negotiation authority, and W, X or Y for withholding tax.
      width: 1
      optional: true
      codes: [N, T, W, X, Y]
    - { name: transaction_code, picture: 9(2), codes: [13, 50, 51, 52, 53, 54, 55, 56, 57], description: 13 is a debit. The rest are credits. }
    - { name: amount, picture: 9(8)V99, check: amount > 0, else: warn, message: { check: Banks refuse an amount of zero } }
    - { name: account_name, width: 32 }
    - { name: lodgement_reference, width: 18, optional: true }
    - { name: trace_bsb, width: 7, pattern: '\d{3}-\d{3}', description: Where a failed payment goes back to. }
    - { name: trace_account_number, width: 9, align: right, sensitive: true }
    - { name: remitter_name, width: 16 }
    - { name: withholding_tax, picture: 9(6)V99 }

  # For a bank that takes only self-balancing files, extend this layout with `{ name: net_total, check: net_total = 0 }`.
  trailer:
    - { is: 7 }
    - { is: 999-999 }
    - { name: reserved, width: 12, optional: true }
    - name: net_total
      picture: 9(8)V99
      equals: abs(sum(case when detail.transaction_code = 13 then -detail.amount else detail.amount end))
    - { name: credit_total, picture: 9(8)V99, equals: sum(detail.amount) filter (where detail.transaction_code <> 13) }
    - { name: debit_total, picture: 9(8)V99, equals: sum(detail.amount) filter (where detail.transaction_code = 13) }
    - { name: reserved_2, width: 24, optional: true }
    - { name: detail_count, picture: 9(6), equals: count(detail) }
    - { name: reserved_3, width: 40, optional: true }
