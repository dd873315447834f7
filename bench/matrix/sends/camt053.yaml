each: entry
records:
  message: { set: { message_id: "'M-1'", created: file.created } }
  statement: { set: { statement_id: "'S-1'", iban: "'GB82WEST12345698765432'" } }
  balance:
    set: { type: "'OPBD'", amount: '0', currency: "'EUR'", credit_debit: "'CRDT'", date: file.business_date }
  entry:
