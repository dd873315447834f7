# yaml-language-server: $schema=../../../schemas/report.json
title: Trade by hour
description: Sales, by the hour in which each transaction started.
parameters:
  from:
    type: date
    description: By default, 6 days before the latest business date that is loaded.
    default:
      sql: select max(business_date) - 6 from waybill.file where interface = 'horizon-mi' and status = 'accepted'
  to: { type: date, default: { sql: 'select :from + 6' } }
  outlet: { type: integer, optional: true }

parts:
  - chart: { kind: line, x: hour, y: transactions }
    sql: >-
      select cast(extract(hour from start_time) as integer) as "hour", count(*) as transactions, sum(amount) as amount
      from mi_sale_line
      where "date" between :from and :to and (:outlet is null or org_unit = :outlet)
      group by 1
      order by 1
