# yaml-language-server: $schema=../../../schemas/report.json
title: Sales by day
description: Trade with customers, less tender and pay-outs, by each record's own date.
parameters:
  from:
    type: date
    description: By default, 27 days before the latest business date that is loaded.
    default:
      sql: select max(business_date) - 27 from waybill.file where interface = 'horizon-mi' and status = 'accepted'
  to: { type: date, default: { sql: 'select :from + 27' } }

parts:
  - chart: { kind: bar, x: date, y: amount }
    sql: >-
      select "date", count(*) as transactions, sum(quantity) as quantity, sum(amount) as amount
      from mi_sale_line
      where "date" between :from and :to
      group by "date"
      order by "date"
