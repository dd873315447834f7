# What a payments file looks like. `waybill check` needs nothing else.
format: fixed
encoding: ascii
name: payments_{day:yyyyMMdd}.txt
structure: header payment* trailer
records:
  header:
    - { is: H }
    - { name: day, type: date, format: yyyyMMdd, equals: file.day }
  payment:
    - { is: P }
    - { name: account, width: 8, pattern: '\d{8}' }
    - { name: payee, width: 20 }
    - { name: due, type: date, format: yyyyMMdd, check: due >= header.day }
    - { name: amount, picture: 9(7).99 }
  trailer:
    - { is: T }
    - { name: payments, picture: 9(6), equals: count(payment) }
    - { name: total, picture: 9(9).99, equals: sum(payment.amount) }
