each: detail
records:
  file_header:
    set:
      sender: "'EXBANK'"
      receiver: "'MILLS'"
      creation_date: file.business_date
      creation_time: "time '06:00:00'"
      file_id: "'1'"
  group: { set: { originator: "'EXBANK'", status: "'1'", as_of_date: file.business_date } }
  account: { set: { account_number: "'1000001'" } }
  detail:
