-- The items that are not plain sales. reference/mi_item.csv gives the first rows.
create table mi_item (
  item bigint primary key,
  description text,
  kind text not null check (kind in ('sale', 'tender', 'payout'))
);
