# yaml-language-server: $schema=../../../schemas/report.json
title: Trade by hour
description: Sales, by the hour in which each transaction started.
extends: shared/week.yaml
parameters:
  outlet: { type: integer, optional: true }

parts:
  - chart: { kind: line, x: hour, y: transactions }
    sql: >-
      select cast(extract(hour from start_time) as integer) as "hour", count(*) as transactions, sum(amount) as amount
      from mi_sale_line
      where "date" between :from and :to and (:outlet is null or org_unit = :outlet)
      group by 1
      order by 1
