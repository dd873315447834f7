# yaml-language-server: $schema=../../../schemas/cases.json
cases:
  a day is netted, sent, loaded and acknowledged:
    - rows:
        polfs_transaction:
          - { trading_date: 2027-03-01, branch: '004925', item_id: 4908, amount: 100.00 }
          - { trading_date: 2027-03-01, branch: '004925', item_id: 4908, amount: -20.50 }
          # Not a payment, so it is left out.
          - { trading_date: 2027-03-01, branch: '004925', item_id: 1, amount: 5.00 }
    - at: 2027-03-02T02:00
      run: true
      expect:
        out:
          exchange:
            pf20270301001.pay: |
              PAYHRPOLFS20270302pf20270301001.pay
              PAYCR2027030100492549081028      00000000079.50
              PAYTR0000000003
            pf20270301001.pay.ack: { contains: accepted }
        rows:
          sapads_payment: [{ branch: '004925', item_id: 4908, value: 79.50 }]
        alerts: []

  a negative net is withheld:
    - rows:
        polfs_transaction: [{ trading_date: 2027-03-01, branch: '004925', item_id: 4908, amount: -1.00 }]
    - at: 2027-03-02T02:00
      send: polfs-payments
      date: 2027-03-01
      expect:
        out: { exchange: { pf20270301001.pay: { lacks: PAYCR } } }
        alerts: [{ kind: withheld, message: Branch 004925 nets -1.00 on item 4908 }]

  an unknown branch rejects the file until the branch is added:
    - load: sapads-payments
      files:
        pf20040804001.pay: { from: samples/pf20040804001.pay, replace: { '0049254911': '0049264911' } }
      expect:
        files:
          pf20040804001.pay: { status: rejected, findings: [{ line: 6, message: Branch 004926 is not known }] }
        rows: { sapads_payment: 0 }
    - rows: { branch: [{ fad: '004926' }] }
    - replay: pf20040804001.pay
      expect:
        files: { pf20040804001.pay: accepted }
        rows: { sapads_payment: 5 }

  a higher sequence replaces the day, and backing it out restores the day:
    - load: sapads-payments
      files: samples/pf20040804001.pay
    - load: sapads-payments
      files:
        pf20040804002.pay: |
          PAYHRPOLFS20040805pf20040804002.pay
          PAYCR2004080400492549081028      00000000001.00
          PAYTR0000000003
      expect:
        files: { pf20040804001.pay: superseded, pf20040804002.pay: accepted }
        rows: { sapads_payment: [{ item_id: 4908, value: 1.00 }] }
    - backout: pf20040804002.pay
      expect: { rows: { sapads_payment: 5 } }
