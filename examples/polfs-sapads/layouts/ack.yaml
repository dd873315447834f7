# yaml-language-server: $schema=../../../schemas/layout.json
description: The receiver's answer to one payments file.
format: delimited
name: '{answered}.ack'
structure: answer reason* trailer

records:
  answer:
    - { is: ACK }
    - { name: file_name, equals: file.answered }
    - { name: outcome, codes: [accepted, superseded, rejected] }
    - { name: record_count, type: integer, sign: none }
    - { name: value_total, type: decimal, scale: 2, optional: true }
    - { name: sha256, pattern: '[0-9a-f]{64}' }
  reason:
    - { is: WHY }
    - { name: line, type: integer, sign: none, optional: true }
    - { name: code }
    - { name: message }
  trailer:
    - { is: END }
    - { name: reason_count, type: integer, equals: count(reason) }
