# Where the rows go. The table is made from the layout on the first load.
layout: payments
load:
  - { from: payment, into: payment }
