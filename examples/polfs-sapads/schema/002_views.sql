-- A week runs from Sunday to Saturday.
create view sapads_planning as
select
  p.trading_date + (6 - cast(extract(dow from p.trading_date) as integer)) as week_ending,
  p.branch,
  l.category,
  sum(p.value) as value
from sapads_payment p
join cash_account_line l using (line)
group by 1, 2, 3;
