# Where the files come from and their rows go. The table is made from the layout on the first load.
layout: payments
receive: { from: inbox }
load:
  - { from: payment, into: payment }
