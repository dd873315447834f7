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

create view xml_extract as
select f.name as int_record_id, t.rec_num as seq, t.tag, t.value
from po_file f
join po_sent_tag t on t._file_id = f.id;
