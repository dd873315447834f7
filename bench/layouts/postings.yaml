# yaml-language-server: $schema=../../schemas/layout.json
description: Account postings, with a column of every common type.
format: delimited
records:
  posting:
    - { name: id, type: integer }
    - { name: booked, type: date }
    - { name: time, type: time }
    - { name: branch }
    - { name: account }
    - { name: narrative, optional: true }
    - { name: currency }
    - { name: amount, type: decimal, precision: 13, scale: 2 }
    - { name: balance, type: decimal, precision: 15, scale: 4 }
    - { name: quantity, type: integer, optional: true }
    - { name: reversal, type: flag, flags: ['true', 'false'] }
