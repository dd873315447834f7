import { useRead } from '../api/reading.ts';
import { choicesOf } from '../ui/field.tsx';
import { Filter } from '../ui/filter.tsx';

export function InterfaceFilter() {
  const names = useRead('interfaces', {}).data?.interfaces.map(({ name }) => name) ?? [];
  return <Filter name="interface" label="Interface" choices={choicesOf(names, 'All')} />;
}
