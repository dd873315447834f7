# yaml-language-server: $schema=../../../schemas/report.json
title: Best items
description: The items with the highest sales.
extends: shared/week.yaml
parameters:
  top: { type: integer, min: 1, default: 20, label: How many }

parts:
  - chart: { kind: bar, x: item, y: amount }
    sql: >-
      select item, count(*) as transactions, sum(quantity) as quantity, sum(amount) as amount
      from mi_sale_line
      where "date" between :from and :to
      group by item
      order by sum(amount) desc, item
      limit :top
