# yaml-language-server: $schema=../../../../schemas/report.json
description: One date, level and balance type, in local currency. Levels 1 and 2 are never added together.
parameters:
  date:
    type: date
    default: { sql: select max(balance_date) from fact_measure }
  level: { choices: [F1, F2, C1, C2, B1, B2, E1, E2], default: F1 }
  balance_type:
    choices: [ACTUAL, ADJUSTMENT, BUDGET, PEER1, PEER2, PEER3, PEER4, PEER5, FORECAST, PLAN, IFRS]
    default: ACTUAL
