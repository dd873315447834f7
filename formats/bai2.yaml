# yaml-language-server: $schema=../schemas/layout.json
description: >-
  A BAI2 report of bank balances and transactions. The file holds amounts in the currency's smallest unit,
  and `amount` gives them in whole units.
format: delimited
quote: null
terminator: /
continuation: 88
short_records: allow
structure: file_header (group (account detail* account_trailer)* group_trailer)* file_trailer
defaults:
  date: { format: yyMMdd }
  # Both of these spellings mean the end of the day, and are read as its last minute.
  time: { format: HHmm, means: { 2400: '23:59:00', 9999: '23:59:00' } }

field_sets:
  money:
    - { name: amount_minor, type: integer, optional: true }
    - { name: amount, value: amount_minor * account.minor_unit, optional: true }
    - { name: currency, value: account.currency }
    - name: direction
      description: Credit or debit, by the range of the type code. A balance or a notice has none.
      optional: true
      value: >-
        case
          when type_code between '100' and '399' or type_code between '720' and '759' or type_code between '920' and '959' then 'credit'
          when type_code between '400' and '699' or type_code between '760' and '799' or type_code between '960' and '999' then 'debit'
        end

  funds:
    - name: funds_type
      description: When the money is available. 0, 1 and 2 are days; S and D spread it over days; V gives a date; Z is unknown.
      optional: true
      codes: [0, 1, 2, S, V, D, Z]
    - { name: available_now, when: funds_type = 'S', type: integer, optional: true }
    - { name: available_in_one_day, when: funds_type = 'S', type: integer, optional: true }
    - { name: available_later, when: funds_type = 'S', type: integer, optional: true }
    - { name: value_date, when: funds_type = 'V', type: date }
    - { name: value_time, when: funds_type = 'V', type: time, optional: true }

  distribution:
    - { name: days, type: integer, sign: none }
    - { name: amount_minor, type: integer }
    - { name: amount, value: amount_minor * account.minor_unit }

records:
  file_header:
    - { is: '01' }
    - { name: sender }
    - { name: receiver }
    - { name: creation_date, type: date }
    - { name: creation_time, type: time }
    - { name: file_id }
    - { name: record_length, type: integer, sign: none, optional: true }
    - { name: block_size, type: integer, sign: none, optional: true }
    - { name: version, is: 2 }

  group:
    - { is: '02' }
    - { name: ultimate_receiver, optional: true }
    - { name: originator }
    - { name: status, codes: [1, 2, 3, 4], description: '1 update, 2 deletion, 3 correction, 4 test only.' }
    - { name: as_of_date, type: date }
    - { name: as_of_time, type: time, optional: true }
    - { name: currency, pattern: '[A-Z]{3}', default: "'USD'" }
    - name: as_of_modifier
      description: 1 interim and 2 final for the previous day; 3 interim and 4 final for the same day.
      optional: true
      codes: [1, 2, 3, 4]

  account:
    - { is: '03' }
    - { name: account_number, sensitive: true }
    - { name: currency, pattern: '[A-Z]{3}', default: group.currency }
    - name: minor_unit
      description: What 1 in an amount is worth, by ISO 4217.
      value: >-
        case
          when currency in ('BIF', 'CLP', 'DJF', 'GNF', 'ISK', 'JPY', 'KMF', 'KRW', 'PYG', 'RWF', 'UGX', 'VND', 'VUV', 'XAF', 'XOF', 'XPF') then 1
          when currency in ('BHD', 'IQD', 'JOD', 'KWD', 'LYD', 'OMR', 'TND') then 0.001
          else 0.01
        end
    - name: summary
      description: A balance, or a total of the day's activity.
      repeat: rest
      fields:
        - { name: account_number, value: account.account_number }
        - { name: as_of_date, value: group.as_of_date }
        - { name: type_code, pattern: '\d{3}', required: amount_minor is not null }
        - include: money
        - { name: item_count, type: integer, sign: none, optional: true }
        - include: funds
        - name: distributions
          when: funds_type = 'D'
          type: integer
          required: funds_type = 'D'
          equals: case when funds_type = 'D' then count(summary_distribution) end
        - { name: summary_distribution, when: funds_type = 'D', repeat: distributions, fields: [include: distribution] }

  detail:
    description: A transaction.
    fields:
      - { is: 16 }
      - { name: account_number, value: account.account_number }
      - { name: as_of_date, value: group.as_of_date }
      - { name: type_code, pattern: '\d{3}' }
      - include: money
      - include: funds
      - name: distributions
        when: funds_type = 'D'
        type: integer
        required: funds_type = 'D'
        equals: case when funds_type = 'D' then count(detail_distribution) end
      - { name: detail_distribution, when: funds_type = 'D', repeat: distributions, fields: [include: distribution] }
      - { name: bank_reference, optional: true }
      - { name: customer_reference, optional: true }
      - { name: text, rest: true, optional: true, description: Each continuation record starts a new line of it. }

  account_trailer:
    - { is: 49 }
    - { name: control_total, type: integer, equals: sum(summary.amount_minor) + sum(detail.amount_minor) }
    - { name: record_count, type: integer, equals: count(*) }

  group_trailer:
    - { is: 98 }
    - { name: control_total, type: integer, equals: sum(account_trailer.control_total) }
    - { name: account_count, type: integer, equals: count(account) }
    - { name: record_count, type: integer, equals: count(*) }

  file_trailer:
    - { is: 99 }
    - { name: control_total, type: integer, equals: sum(group_trailer.control_total) }
    - { name: group_count, type: integer, equals: count(group) }
    - { name: record_count, type: integer, equals: count(*) }
