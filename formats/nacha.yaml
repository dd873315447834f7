# yaml-language-server: $schema=../schemas/layout.json
description: A NACHA file of United States ACH payments, returns and notifications of change. Amounts are in dollars.
format: fixed
encoding: ascii
record_length: 94
filler: { character: 9, block: 10 }
defaults:
  date: { format: yyMMdd }

structure: >-
  file_header
  (any_batch
    ( ((entry | ctx_entry) (addenda | terminal_addenda)* (return_addenda | change_addenda)?)
    | (iat_entry iat_transaction iat_originator iat_originator_place iat_originating_bank iat_receiving_bank
        iat_receiver iat_receiver_place iat_remittance* iat_correspondent_bank* return_addenda?)
    )+
  batch_control)*
  file_control

families:
  any_batch: [batch_header, iat_batch_header]
  any_entry: [entry, ctx_entry, iat_entry]
  any_addenda:
    - addenda
    - terminal_addenda
    - return_addenda
    - change_addenda
    - iat_transaction
    - iat_originator
    - iat_originator_place
    - iat_originating_bank
    - iat_receiving_bank
    - iat_receiver
    - iat_receiver_place
    - iat_remittance
    - iat_correspondent_bank

field_sets:
  batch_opening:
    - { is: 5 }
    - { name: service_class, width: 3, codes: [200, 220, 225], description: '200 mixed, 220 credits only, 225 debits only.' }

  batch_closing:
    - { name: effective_date, type: date, required: standard_entry_class <> 'ENR' }
    - { name: settlement_day, width: 3, optional: true, description: The day of the year. The ACH operator fills it in. }
    - { name: originator_status, width: 1, codes: [0, 1, 2] }
    - { name: originating_dfi, width: 8, pattern: '\d{8}' }
    - name: batch_number
      picture: 9(7)
      check: batch_number > previous.batch_number
      else: warn
      message: { check: 'Batch numbers should ascend, and {batch_number} follows {previous.batch_number}' }

  entry_opening:
    - { is: 6 }
    - name: transaction_code
      description: The tens are the kind of account. Units of 1 to 4 are credits, and 5 to 9 are debits.
      picture: 9(2)
      codes: [21, 22, 23, 24, 26, 27, 28, 29, 31, 32, 33, 34, 36, 37, 38, 39, 41, 42, 43, 44, 46, 47, 48, 49, 51, 52, 53, 54, 55, 56]
      check: any_batch.service_class <> case when transaction_code % 10 < 5 then '225' else '220' end
      message: { check: 'Transaction code {transaction_code} is not allowed in a batch of service class {any_batch.service_class}' }
    - { name: receiving_dfi, width: 8, pattern: '\d{8}', description: The routing number without its check digit. }
    - name: check_digit
      picture: 9(1)
      equals: (10 - weighted_sum(receiving_dfi, 3, 7, 1) % 10) % 10
      message: { mismatch: 'The routing number {receiving_dfi}{value} fails its check digit' }

  entry_closing:
    - { name: addenda_indicator, picture: 9(1), equals: 'least(count(any_addenda), 1)' }
    - name: trace_number
      width: 15
      pattern: '\d{15}'
      check: trace_number > previous.trace_number
      else: warn
      message: { check: 'Trace numbers should ascend within a batch, and {trace_number} follows {previous.trace_number}' }

  entry_link:
    - { name: entry_sequence, width: 7, equals: 'right(any_entry.trace_number, 7)' }

  iat_bank:
    - { name: bank_name, width: 35 }
    - { name: bank_id_qualifier, width: 2, codes: ['01', '02', '03'], description: '01 national clearing number, 02 BIC, 03 IBAN.' }
    - { name: bank_id, width: 34 }
    - { name: branch_country, width: 3 }

  iat_place:
    - { name: city_and_state, width: 35, description: 'Parted by * and ended by \.' }
    - { name: country_and_postal_code, width: 35 }
    - { name: reserved, width: 14, optional: true }

records:
  file_header:
    - { is: 1 }
    - { name: priority_code, width: 2, pattern: '\d\d' }
    - name: immediate_destination
      width: 10
      align: right
      pattern: '\d{9,10}'
      check: weighted_sum(right(immediate_destination, 9), 3, 7, 1) % 10 = 0
      message: { check: 'The routing number {immediate_destination} fails its check digit' }
    - { name: immediate_origin, width: 10, align: right }
    - { name: creation_date, type: date }
    - { name: creation_time, type: time, format: HHmm, optional: true }
    - { name: file_id_modifier, width: 1, pattern: '[A-Z0-9]' }
    - { is: '094', description: Record size. }
    - { is: 10, description: Blocking factor. }
    - { is: 1, description: Format code. }
    - { name: destination_name, width: 23, optional: true }
    - { name: origin_name, width: 23, optional: true }
    - { name: reference_code, width: 8, optional: true }

  batch_header:
    otherwise: true
    fields:
      - include: batch_opening
      - { name: company_name, width: 16 }
      - { name: discretionary_data, width: 20, optional: true }
      - { name: company_id, width: 10 }
      - name: standard_entry_class
        width: 3
        codes: [ACK, ARC, ATX, BOC, CCD, CIE, COR, CTX, DNE, ENR, MTE, POP, POS, PPD, RCK, SHR, TEL, TRC, TRX, WEB, XCK]
      - { name: entry_description, width: 10 }
      - { name: descriptive_date, width: 6, optional: true }
      - include: batch_closing

  iat_batch_header:
    description: Opens a batch of international transactions.
    fields:
      - include: batch_opening
      - { name: iat_indicator, width: 16, optional: true }
      - { name: exchange_indicator, width: 2, codes: [FV, VF, FF] }
      - { name: exchange_reference_indicator, width: 1, codes: [1, 2, 3], optional: true }
      - { name: exchange_reference, width: 15, optional: true }
      - { name: destination_country, width: 2, pattern: '[A-Z]{2}' }
      - { name: company_id, width: 10, description: The originator's identification. }
      - { name: standard_entry_class, is: IAT }
      - { name: entry_description, width: 10 }
      - { name: originating_currency, width: 3, pattern: '[A-Z]{3}' }
      - { name: destination_currency, width: 3, pattern: '[A-Z]{3}' }
      - include: batch_closing

  entry:
    description: A payment in a PPD, CCD, WEB, TEL or other batch that has no entry layout of its own.
    otherwise: true
    fields:
      - include: entry_opening
      - { name: account_number, width: 17, sensitive: true }
      - { name: amount, picture: 9(8)V99 }
      - { name: identification, width: 15, optional: true, description: 'Or the check serial number. In CIE and MTE, the name.' }
      - { name: receiver_name, width: 22, optional: true, description: 'In CIE and MTE, the identification.' }
      - { name: discretionary_data, width: 2, optional: true, description: 'In WEB and TEL, the payment type.' }
      - include: entry_closing
    rules:
      - { check: count(addenda) <= 1, message: 'An entry of this class takes one addenda record, and this has {count(addenda)}' }

  ctx_entry:
    description: A corporate payment, which counts its addenda.
    when: any_batch.standard_entry_class in ('CTX', 'ATX', 'ENR', 'TRX')
    fields:
      - include: entry_opening
      - { name: account_number, width: 17, sensitive: true }
      - { name: amount, picture: 9(8)V99 }
      - { name: identification, width: 15, optional: true }
      # A return may repeat the count of the entry that it sends back.
      - { name: addenda_count, picture: 9(4), equals: case when count(return_addenda) = 0 then count(any_addenda) end }
      - { name: receiver_name, width: 16 }
      - { name: reserved, width: 2, optional: true }
      - { name: discretionary_data, width: 2, optional: true }
      - include: entry_closing

  iat_entry:
    description: An international payment. Seven addenda records must follow it.
    when: any_batch.standard_entry_class = 'IAT'
    fields:
      - include: entry_opening
      - { name: addenda_count, picture: 9(4), equals: case when count(return_addenda) = 0 then count(any_addenda) end }
      - { name: reserved, width: 13, optional: true }
      - { name: amount, picture: 9(8)V99 }
      - { name: account_number, width: 35, sensitive: true }
      - { name: reserved_2, width: 2, optional: true }
      - { name: gateway_ofac_indicator, width: 1, optional: true }
      - { name: secondary_ofac_indicator, width: 1, optional: true }
      - include: entry_closing
    rules:
      - { check: count(iat_remittance) <= 2, message: An IAT entry takes at most two remittance records }
      - { check: count(iat_correspondent_bank) <= 5, message: An IAT entry takes at most five correspondent banks }

  addenda:
    - { is: 705 }
    - { name: payment_information, width: 80, optional: true }
    - { name: sequence, picture: 9(4), equals: row_number() }
    - include: entry_link

  terminal_addenda:
    description: Where a POS, SHR or MTE payment was made.
    fields:
      - { is: 702 }
      - { name: reference_1, width: 7, optional: true }
      - { name: reference_2, width: 3, optional: true }
      - { name: terminal_id, width: 6 }
      - { name: serial_number, width: 6 }
      - { name: transaction_day, width: 4, pattern: '\d{4}', description: MMDD. }
      - { name: authorization, width: 6, optional: true }
      - { name: terminal_location, width: 27 }
      - { name: terminal_city, width: 15 }
      - { name: terminal_state, width: 2 }
      - { name: trace_number, width: 15, equals: any_entry.trace_number }

  change_addenda:
    description: A notification of change.
    fields:
      - { is: 798 }
      - { name: change_code, width: 3, pattern: 'C\d\d' }
      - { name: original_trace_number, width: 15, pattern: '\d{15}' }
      - { name: reserved, width: 6, optional: true }
      - { name: original_receiving_dfi, width: 8, pattern: '\d{8}' }
      - { name: corrected_data, width: 29, sensitive: true }
      - { name: reserved_2, width: 15, optional: true, description: Used by refused notifications and by IAT. }
      - { name: trace_number, width: 15, equals: any_entry.trace_number }

  return_addenda:
    description: Why an entry came back.
    fields:
      - { is: 799 }
      - { name: return_reason, width: 3, pattern: 'R\d\d' }
      - { name: original_trace_number, width: 15, pattern: '\d{15}' }
      - name: date_of_death
        description: In a contested dishonored return, the date of the first return.
        type: date
        optional: true
      - { name: original_receiving_dfi, width: 8, pattern: '\d{8}' }
      - { name: information, width: 44, optional: true }
      - { name: trace_number, width: 15, equals: any_entry.trace_number }

  iat_transaction:
    - { is: 710 }
    - { name: transaction_type, width: 3 }
    - { name: foreign_amount, picture: 9(16)V99 }
    - { name: foreign_trace_number, width: 22, optional: true }
    - { name: receiver_name, width: 35 }
    - { name: reserved, width: 6, optional: true }
    - include: entry_link

  iat_originator:
    - { is: 711 }
    - { name: originator_name, width: 35 }
    - { name: street_address, width: 35 }
    - { name: reserved, width: 14, optional: true }
    - include: entry_link

  iat_originator_place:
    - { is: 712 }
    - include: iat_place
    - include: entry_link

  iat_originating_bank:
    - { is: 713 }
    - include: iat_bank
    - { name: reserved, width: 10, optional: true }
    - include: entry_link

  iat_receiving_bank:
    - { is: 714 }
    - include: iat_bank
    - { name: reserved, width: 10, optional: true }
    - include: entry_link

  iat_receiver:
    - { is: 715 }
    - { name: identification, width: 15, optional: true }
    - { name: street_address, width: 35 }
    - { name: reserved, width: 34, optional: true }
    - include: entry_link

  iat_receiver_place:
    - { is: 716 }
    - include: iat_place
    - include: entry_link

  iat_remittance:
    - { is: 717 }
    - { name: payment_information, width: 80, optional: true }
    - { name: sequence, picture: 9(4), equals: row_number() }
    - include: entry_link

  iat_correspondent_bank:
    - { is: 718 }
    - include: iat_bank
    - { name: reserved, width: 6, optional: true }
    - { name: sequence, picture: 9(4), equals: row_number() }
    - include: entry_link

  batch_control:
    - { is: 8 }
    - { name: service_class, width: 3, equals: any_batch.service_class }
    - { name: entry_addenda_count, picture: 9(6), equals: count(any_entry) + count(any_addenda) }
    - { name: entry_hash, picture: 9(10), equals: sum(cast(any_entry.receiving_dfi as integer)) % 10000000000 }
    - { name: total_debit, picture: 9(10)V99, equals: sum(any_entry.amount) filter (where any_entry.transaction_code % 10 >= 5) }
    - { name: total_credit, picture: 9(10)V99, equals: sum(any_entry.amount) filter (where any_entry.transaction_code % 10 < 5) }
    - name: company_id
      width: 10
      # Some banks align it to the right here, and to the left in the header.
      equals: case when trim(company_id) = trim(any_batch.company_id) then company_id else any_batch.company_id end
      message: { mismatch: 'The company is {value} here, and {any_batch.company_id} in the batch header' }
    - { name: authentication_code, width: 19, optional: true }
    - { name: reserved, width: 6, optional: true }
    - { name: originating_dfi, width: 8, equals: any_batch.originating_dfi }
    - { name: batch_number, picture: 9(7), equals: any_batch.batch_number }

  file_control:
    - { is: 9 }
    - { name: batch_count, picture: 9(6), equals: count(any_batch) }
    - { name: block_count, picture: 9(6), equals: ceil(count(*) / 10) }
    - { name: entry_addenda_count, picture: 9(8), equals: sum(batch_control.entry_addenda_count) }
    - { name: entry_hash, picture: 9(10), equals: sum(batch_control.entry_hash) % 10000000000 }
    - { name: total_debit, picture: 9(10)V99, equals: sum(batch_control.total_debit) }
    - { name: total_credit, picture: 9(10)V99, equals: sum(batch_control.total_credit) }
    - { name: reserved, width: 39, optional: true }
