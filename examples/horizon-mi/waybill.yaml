# yaml-language-server: $schema=../../schemas/workspace.json
time_zone: Europe/London
endpoints:
  # In production, an FTP folder such as ftp://mi:PASSWORD@horizon.example/out
  inbox: ${HORIZON_URL:-inbox}

editable:
  mi_item:
    title: Items
    description: An item's kind is sale, tender or payout. One that is not listed is a sale.
    add: true
    remove: true
