-- H9. Mode 1 is trade with a customer. A tender line repeats its basket's amount with the same sign,
-- and a pay-out is positive too, so neither may be added to sales.
-- The casts give both stores the same types: PostgreSQL would sum whole numbers as a decimal.
create view mi_trade as
select
  t."date",
  t.org_unit,
  t.item,
  coalesce(i.kind, 'sale') as kind,
  count(*) as transactions,
  cast(sum(t.quantity) as bigint) as quantity,
  sum(t.amount) as amount
from mi_transaction t
left join mi_item i on i.item = t.item
where t.mode = 1
group by t."date", t.org_unit, t.item, coalesce(i.kind, 'sale');

create view mi_sales as
select "date", org_unit, item, transactions, quantity, amount from mi_trade where kind = 'sale';

create view mi_payouts as
select "date", org_unit, item, transactions, quantity, amount from mi_trade where kind = 'payout';
