-- A name can come again after a rejection or a back-out. The file that stands under it is the loaded one, or else the latest.
create view po_file as
select distinct on (name) id, name, status, reason
from waybill.file
where interface = 'purchase-orders' and status in ('accepted', 'partial', 'rejected')
order by name, status = 'rejected', id desc;

create view int_po_inbound_header as
select
  f.name as int_record_id,
  e.event_destination_type as mts_type,
  e.event_destination_name as mts_operation,
  e.event_source_name as msg_type,
  e.event_date,
  e.event_time,
  e.event_action as action,
  f.status,
  f.reason as error,
  f.id as _file_id
from po_file f
left join po_sent_event e on e._file_id = f.id;

create view int_po_inbound_detail as
select
  f.name as int_record_id,
  s.*,
  case o.status when 'rejected' then 'failed' when 'ignored' then 'ignored' else 'applied' end as status,
  case o.status when 'rejected' then o.reason end as error
from po_file f
join po_sent_order s on s._file_id = f.id
left join waybill.outcome o on o.file_id = f.id and o.number = s.rec_num;

-- A row for each tag would be 25 rows for each order, so they are made when they are asked for.
create view xml_extract as
select f.name as int_record_id, s.rec_num as seq, t.tag, t.value
from po_file f
join po_sent_order s on s._file_id = f.id
cross join lateral (values
  ('PO_REFERENCE', s.po_reference), ('PO_ID', s.po_id), ('ITEM_NUMBER', s.item_number),
  ('PO_NUMBER', s.po_number), ('COST_CENTRE', s.cost_centre), ('CUSTOMER', s.customer),
  ('SOURCE', s.source), ('HUB', s.hub), ('DESTINATION', s.destination),
  ('CARGO_READY', s.cargo_ready), ('SCHED_NAME', s.sched_name), ('PROD_TYPE_ID', s.prod_type_id),
  ('DELIVERY_DATE', s.delivery_date), ('TRANSPORT_MODE', s.transport_mode), ('UNIT_COST', s.unit_cost),
  ('UNIT_CURRENCY', s.unit_currency), ('ITEM_DESCRIPTION', s.item_description), ('LOAD_TYPE', s.load_type),
  ('FREIGHT_TERMS', s.freight_terms), ('PO_DU_TYPE', s.po_du_type), ('PO_QTY', s.po_qty),
  ('PO_VERSION', s.po_version), ('SUPP_BKG_ACTION', s.supp_bkg_action), ('CUST_STATUS', s.cust_status),
  ('SPECIAL_INSTRUCTIONS', s.special_instructions)
) t (tag, value)
where t.value is not null
union all
select f.name, u.rec_num, u.tag, u.value
from po_file f
join po_unknown_tag u on u._file_id = f.id;
