# yaml-language-server: $schema=../../../schemas/report.json
title: Best outlets
description: The outlets with the highest sales.
extends: shared/week.yaml
parameters:
  top: { type: integer, min: 1, default: 20, label: How many }

parts:
  - chart: { kind: bar, x: org_unit, y: amount }
    sql: >-
      select org_unit, count(*) as transactions, sum(quantity) as quantity, sum(amount) as amount
      from mi_sale_line
      where "date" between :from and :to
      group by org_unit
      order by sum(amount) desc, org_unit
      limit :top
    columns:
      org_unit: { label: Outlet }
