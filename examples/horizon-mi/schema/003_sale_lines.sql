-- H10. The rows behind mi_sales. A report that sums them is spared that view's millions of groups.
create view mi_sale_line as
select t."date", t.start_time, t.org_unit, t.item, t.quantity, t.amount
from mi_transaction t
where t.mode = 1 and not exists (select 1 from mi_item i where i.item = t.item and i.kind <> 'sale');
