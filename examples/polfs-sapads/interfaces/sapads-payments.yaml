# yaml-language-server: $schema=../../../schemas/interface.json
description: Each trading day's payments by branch, from POLFS, for planning how much cash a branch needs.
layout: payments
receive: { from: polfs }
business_date: file.trading_date
sequence: file.sequence

# The weekly planning run starts at 01:00 on Sunday.
expect: { days: mon-sat, by: next day 08:00, sat: next day 01:00, week_ends: sat }

rules:
  - { field: content.branch, in: branch.fad, message: 'Branch {branch} is not known' }
  - { field: content.item_id, in: payment_item.item_id, message: 'Item {item_id} is not known' }
  - field: content.line
    check: line = min(payment_item.line) filter (where payment_item.item_id = item_id)
    message: 'Line {line} is not the line of item {item_id}'
  - { field: content.item_id, unique: [branch, item_id] }

reject: file
load:
  - from: content
    into: sapads_payment
    replace: { trading_date: file.trading_date }
    newest: file.sequence
    rules:
      - check: rows.added > 0 or rows.removed = 0
        else: hold
        message: 'The file has no content, and would remove the {rows.removed} payments loaded for {file.trading_date}'

acknowledge:
  layout: ack
  to: polfs
  for: [accepted, superseded, rejected]
  records:
    answer:
      set: { outcome: file.status, record_count: count(*), value_total: sum(content.value), sha256: file.hash }
    reason:
      where: finding.severity = 'error'
      set: { line: finding.line, code: finding.code, message: finding.message }
