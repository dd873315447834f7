# yaml-language-server: $schema=../../../schemas/report.json
title: Inbound PO
description: Each file's outcome, and each failed order with its messages. The newest files come first.
parameters:
  status: { choices: [accepted, partial, rejected], optional: true }

parts:
  - name: files
    title: Files
    sql: >-
      select h.int_record_id as file, h.status,
        count(*) filter (where d.status = 'applied') as applied,
        count(*) filter (where d.status = 'ignored') as ignored,
        count(*) filter (where d.status = 'failed') as failed,
        h.error
      from int_po_inbound_header h
      left join int_po_inbound_detail d on d._file_id = h._file_id
      where :status is null or h.status = :status
      group by h._file_id, h.int_record_id, h.status, h.error
      order by h._file_id desc
  - name: orders
    title: Failed orders
    sql: >-
      select d.int_record_id as file, d.rec_num, d.po_reference, d.error as messages
      from int_po_inbound_detail d
      join po_file f on f.id = d._file_id
      where d.status = 'failed' and (:status is null or f.status = :status)
      order by d._file_id desc, d.rec_num
    columns:
      rec_num: { label: Order }
      po_reference: { label: PO reference }
