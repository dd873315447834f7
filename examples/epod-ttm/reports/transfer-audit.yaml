# yaml-language-server: $schema=../../../schemas/report.json
title: Transfer audit
description: Each attempt to deliver a file to TTM, with its error and the records that it covered. The newest come first.
parameters:
  from: { type: date, default: yesterday, description: Days and times are in UTC. }
  to: { type: date, default: today }
  status: { choices: [SENT, FAILED], optional: true }
  record: { optional: true, description: "A load's or a job's id, for the list of records." }

parts:
  - name: types
    title: By message type
    chart: { kind: bar, x: message_type, y: [sent, failed] }
    sql: >-
      select message_type,
        count(*) filter (where status = 'SENT') as sent, count(*) filter (where status = 'FAILED') as failed
      from epod_xf_audit_header
      where cast(attempted_at as date) between :from and :to
      group by message_type
      order by message_type
  - name: files
    title: Files
    sql: >-
      select attempted_at, file_name, message_type, status, error
      from epod_xf_audit_header
      where cast(attempted_at as date) between :from and :to and (:status is null or status = :status)
      order by audit_id desc
  - name: records
    title: Records
    sql: >-
      select d.file_name, d.message_type, d.status, d.table_name, d.record_key
      from epod_xf_audit_detail d
      join epod_xf_audit_header h on h.audit_id = d.audit_id
      where cast(h.attempted_at as date) between :from and :to and (:status is null or d.status = :status)
        and (coalesce(:record, '') = '' or right(d.record_key, length(:record) + 1) = '/' || :record)
      order by d.audit_id desc, d.table_name, d.record_key
