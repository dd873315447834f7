# yaml-language-server: $schema=../../schemas/workspace.json
time_zone: Europe/London
endpoints:
  # In production, an FTP folder such as ftp://mi:PASSWORD@horizon.example/out
  inbox: ${HORIZON_URL:-inbox}
