# yaml-language-server: $schema=../../../schemas/interface.json
description: Each trading day's net payments by branch and item, for SAPADS.

send:
  to: exchange
  layout: payments
  # Sunday has a file only if it has payments.
  daily: { date: trading_date, at: next day 00:00, days: mon-sat }

  from: polfs_transaction
  group: [branch, item_id]
  sum: amount
  lookups:
    payment_item: { item_id: item_id }
    cash_account_line: { line: payment_item.line }
  rules:
    - { check: payment_item.line is not null, else: ignore, as: unmapped, message: 'Item {item_id} is not a payment' }
    - check: file.business_date <= least(payment_item.last_date, cash_account_line.last_date)
      else: ignore
      as: unmapped
      message: 'Item {item_id} on line {payment_item.line} is retired'
    - { check: amount >= 0, else: withhold, message: 'Branch {branch} nets {amount} on item {item_id}' }
  order: [branch, payment_item.line, item_id]

  records:
    header: { set: { created: cast(file.created as date) } }
    content: { set: { line: payment_item.line, value: amount } }

answers:
  layout: ack
  from: exchange
  key: { file.name: answer.file_name }
  hash: answer.sha256
  refused: answer.outcome = 'rejected'
  reason: coalesce('line ' || reason.line || ', ', '') || reason.message
  by: next day 08:00
  sat: next day 01:00
