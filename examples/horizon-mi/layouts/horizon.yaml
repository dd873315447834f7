# yaml-language-server: $schema=../../../schemas/layout.json
description: A day's transactions, cash accounts or client summaries from the branch counter system.
format: fixed
encoding: ascii
name: W_{day:000}{number:000}.{extension=TP}
structure: TFH (SFH detail* SFT)* TFT
families:
  detail: [OTX, CAC, STX, CLT]
defaults:
  integer: { sign: none }
  decimal: { scale: 2, sign: leading }

records:
  TFH:
    description: File header
    fields:
      - { is: TFH }
      - { name: file_type, width: 5, codes: [TMSTX, TMSCA, TMSCT] }
      - { name: header_number, type: integer, width: 4 }
      - { name: file_name, width: 8, equals: file.stem }
      - { name: date, type: date }
      - { name: time, type: time }
      - { name: status, is: NOR }
      - name: business_date
        description: The name's day of the year, in the header's year or else the one before.
        value: ordinal_date(year(date) - case when file.day > day_of_year(date) then 1 else 0 end, file.day)
        check: date - business_date <= 180
        message:
          required: Day {file.day} in the file's name does not exist in the year up to {date}
          check: Day {file.day} in the file's name is {business_date}, over 180 days before the header's date, {date}

  SFH:
    description: Sub-file header
    fields:
      - { is: SFH }
      - { name: org_unit, type: integer, width: 10 }
      - { name: org_version, type: integer, width: 5 }
      - name: sub_file_type
        width: 5
        equals: case TFH.file_type when 'TMSTX' then 'OTRAN' when 'TMSCA' then 'CASHA' when 'TMSCT' then 'CLTSM' end
      - { name: sub_file_seq, type: integer, width: 4, equals: row_number() }
      - { name: date, type: date }
      - { name: time, type: time }

  OTX:
    description: Transaction, or with mode 20 an event such as a log-on
    fields:
      - { is: OTX }
      - &org_unit { name: org_unit, type: integer, width: 10, equals: SFH.org_unit }
      - &org_version { name: org_version, type: integer, width: 5, equals: SFH.org_version }
      - { name: stock_unit, width: 3, required: &trade mode <> 20 }
      - { name: session_seq, type: integer, width: 10, required: *trade }
      - { name: txn_seq, type: integer, width: 5, required: *trade }
      - { name: till, type: integer, width: 2 }
      - { name: employee, width: 15, required: *trade }
      - { name: date, type: date }
      - { name: start_time, type: time, format: HHmmssS, required: *trade }
      - { name: end_time, type: time, format: HHmmssS }
      - { name: ca_week, type: integer, width: 2, required: *trade }
      - { name: ca_day, picture: 9(2), required: *trade }
      - { name: balance_period, type: integer, width: 3, required: *trade }
      - { name: capture_method, type: integer, width: 2, required: *trade }
      - { name: reversal, type: integer, width: 1, required: *trade }
      - { name: refund, type: flag, required: *trade }
      - { name: fallback, type: flag, required: *trade }
      - { name: item, type: integer, width: 10 }
      - { name: item_version, type: integer, width: 5, required: *trade }
      - { name: mode, type: integer, width: 5 }
      - { name: amount, type: decimal, width: 13, required: *trade }
      - { name: quantity, type: integer, width: 10, sign: optional, required: *trade }
      - { name: additional_data, rest: true, width: 870, optional: true, sensitive: true }
    rules:
      - { check: TFH.file_type = 'TMSTX', message: 'A {TFH.file_type} file cannot hold OTX records' }

  CAC:
    description: Cash account line
    fields:
      - { is: CAC }
      - *org_unit
      - *org_version
      - { name: ca_week, type: integer, width: 2 }
      - { name: ca_line, width: 4 }
      - { name: amount, type: decimal, width: 13 }
    rules:
      - { check: TFH.file_type = 'TMSCA', message: 'A {TFH.file_type} file cannot hold CAC records' }

  STX:
    description: Stock holding
    fields:
      - { is: STX }
      - *org_unit
      - *org_version
      - { name: ca_week, type: integer, width: 2 }
      - { name: item, type: integer, width: 10 }
      - { name: item_version, type: integer, width: 5 }
      - { name: holdings_date, type: date }
      - { name: quantity, type: integer, width: 10, sign: optional }
      - { name: value, type: decimal, width: 13, sign: optional }
    rules:
      - { check: TFH.file_type = 'TMSCA', message: 'A {TFH.file_type} file cannot hold STX records' }

  CLT:
    description: Client summary
    fields:
      - { is: CLT }
      - { name: client, type: integer, width: 10 }
      - { name: client_version, type: integer, width: 5 }
      - { name: item, type: integer, width: 10 }
      - { name: item_version, type: integer, width: 5 }
      - { name: trading_date, type: date }
      - { name: txn_count, type: integer, width: 10 }
      - { name: total_value, type: decimal, width: 15 }
    rules:
      - { check: TFH.file_type = 'TMSCT', message: 'A {TFH.file_type} file cannot hold CLT records' }

  SFT:
    description: Sub-file trailer
    fields:
      - { is: SFT }
      - *org_unit
      - *org_version
      - { name: date, type: date }
      - { name: time, type: time }
      - { name: record_count, type: integer, width: 8, equals: count(detail) }
      - { name: total, type: decimal, width: 15, equals: sum(detail.amount) + sum(STX.value) + sum(CLT.total_value) }

  TFT:
    description: File trailer
    fields:
      - { is: TFT }
      - { name: date, type: date }
      - { name: time, type: time }
      - { name: sub_file_count, type: integer, width: 6, equals: count(SFH) }
      - { name: total, type: decimal, width: 15, equals: sum(SFT.total) }
