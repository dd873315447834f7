import { type ComponentProps, useId } from 'react';

export interface Choice {
  readonly value: string;
  readonly label: string;
}

interface Props extends Omit<ComponentProps<'input'>, 'onChange' | 'value'> {
  label: string;
  hint?: string | null;
  value: string;
  onChange(value: string): void;
  /** Makes it a list to choose from. */
  choices?: readonly Choice[];
}

/** `blank` is the label of choosing none. */
export function choicesOf(values: readonly string[], blank?: string, label = (value: string) => value): Choice[] {
  const choices = values.map((value) => ({ value, label: label(value) }));
  return blank === undefined ? choices : [{ value: '', label: blank }, ...choices];
}

export function Field({ label, hint, value, onChange, choices, ...input }: Props) {
  const id = useId();
  const control = {
    id,
    className: 'input',
    value,
    'aria-describedby': hint ? `${id}-hint` : undefined,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {choices ? (
        <select {...control} required={input.required} disabled={input.readOnly}>
          {choices.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.label}
            </option>
          ))}
        </select>
      ) : (
        <input autoComplete="off" {...input} {...control} />
      )}
      {hint && (
        <span id={`${id}-hint`} className="soft small">
          {hint}
        </span>
      )}
    </div>
  );
}
