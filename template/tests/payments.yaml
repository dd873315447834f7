# `waybill test` runs these on a throwaway store. Each case starts with an empty one.
cases:
  a file in the inbox is loaded:
    - { put: inbox, files: samples/payments_20270301.txt }
    - at: 2027-03-01T09:00
      run: true
      expect:
        files: { payments_20270301.txt: accepted }
        rows:
          payment:
            - { account: '00492511', amount: 125.50 }
            - { account: '10038274', amount: 2040.00 }
            - { account: '77120093', amount: 9.99 }

  a wrong total rejects the whole file:
    - load: payments
      files:
        payments_20270301.txt: |
          H20270301
          P00492511Ash Lane Bakery     202703020000125.50
          T000001000000999.00
      expect:
        files:
          payments_20270301.txt: { status: rejected, findings: [{ line: 3, field: total }] }
        rows: { payment: 0 }

  a file that comes again is loaded once:
    - { load: payments, files: samples/payments_20270301.txt }
    - load: payments
      files: samples/payments_20270301.txt
      expect:
        files: { payments_20270301.txt: duplicate }
        rows: { payment: 3 }
