# yaml-language-server: $schema=../../../schemas/layout.json
description: One trading day's cash payments, for each branch and item.
format: fixed
encoding: ascii
name: pf{trading_date:yyyyMMdd}{sequence:000=001}.pay
structure: header content* trailer

records:
  header:
    - { is: PAYHR }
    - { name: source, is: POLFS }
    - { name: created, type: date }
    - { name: file_name, width: 17, equals: file.name }

  content:
    fields:
      - { is: PAYCR }
      - name: trading_date
        type: date
        equals: file.trading_date
        check: trading_date <= header.created
        message: { check: 'Trading date {trading_date} is after the creation date, {header.created}' }
      - name: branch
        width: 6
        pattern: '\d{6}'
        check: branch >= previous.branch
        message: { check: 'Branch {branch} is out of order, after {previous.branch}' }
      - { name: item_id, width: 4, type: integer, align: left, sign: none }
      - { name: line, width: 10 }
      - { name: value, picture: 9(11).99 }
    # The specification's own example. A value here starts with a digit and ends in two decimals,
    # so a full record that was cut never passes as a short one.
    forms:
      - pattern: '.{27}\d{1,11}\.\d\d'
        fields:
          - { name: line, width: 4 }
          - { name: value, rest: true, align: left, pad: ' ' }

  trailer:
    - { is: PAYTR }
    - { name: record_count, picture: 9(10), equals: count(*) }
