import { amend } from '../shell/route.ts';
import { addDays } from '../text/times.ts';
import { Button } from './button.tsx';
import { Filter } from './filter.tsx';

/** Chooses the page's `date`. */
export function DateStepper({ date }: { date: string }) {
  return (
    <div className="row stepper">
      <span className="soft" aria-hidden="true">
        Business date
      </span>
      <Button icon="left" label="The day before" onClick={() => amend({ date: addDays(date, -1) })} />
      <Filter name="date" label="Business date" type="date" usual={date} />
      <Button icon="right" label="The day after" onClick={() => amend({ date: addDays(date, 1) })} />
    </div>
  );
}
