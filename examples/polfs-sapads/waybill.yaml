# yaml-language-server: $schema=../../schemas/workspace.json
time_zone: Europe/London
endpoints:
  exchange: { url: exchange, keeps_temporary_files: true }
  # In production, an FTP account such as ftp://sapads:PASSWORD@polfs.example/exchange
  polfs: { url: '${POLFS_URL:-exchange}', keeps_temporary_files: true }

editable:
  branch: { title: Branches, add: true, remove: true }
  cash_account_line: { title: Cash account lines, description: A last date retires a line., add: true }
  payment_item: { title: Payment items, description: A last date retires an item., add: true }
