# yaml-language-server: $schema=../../../schemas/report.json
title: Weekly planning totals
description: Each outlet's payments by category, for a week from Sunday to Saturday.
parameters:
  week:
    type: date
    description: Any day of the week. By default, the latest that is loaded.
    default: { sql: select max(trading_date) from sapads_payment }
  branch: { optional: true }

parts:
  - name: categories
    title: By category
    chart: { kind: bar, x: category, y: value }
    sql: >-
      select category, sum(value) as value
      from sapads_planning
      where week_ending between :week and :week + 6 and (coalesce(:branch, '') = '' or branch = :branch)
      group by category
      order by category
  - name: outlets
    title: By outlet
    sql: >-
      select week_ending, branch, category, value
      from sapads_planning
      where week_ending between :week and :week + 6 and (coalesce(:branch, '') = '' or branch = :branch)
      order by branch, category
