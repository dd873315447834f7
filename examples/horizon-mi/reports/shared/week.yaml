# yaml-language-server: $schema=../../../../schemas/report.json
parameters:
  from:
    type: date
    description: By default, 6 days before the latest business date that is loaded.
    default:
      sql: select max(business_date) - 6 from waybill.file where interface = 'horizon-mi' and status = 'accepted'
  to: { type: date, default: { sql: 'select :from + 6' } }
