// Joining SQL conditions, where an absent one is left out.

type Condition = string | false | undefined;

function join(conditions: readonly Condition[], word: string, otherwise: string): string {
  const present = conditions.filter(Boolean);
  return present.length === 0 ? otherwise : `(${present.join(` ${word} `)})`;
}

export const allOf = (...conditions: Condition[]): string => join(conditions, 'and', 'true');
export const anyOf = (...conditions: Condition[]): string => join(conditions, 'or', 'false');

/** That two rows agree on each of these quoted columns. */
export const sameOn = (columns: readonly string[], left: string, right: string): string =>
  allOf(...columns.map((column) => `${left}.${column} = ${right}.${column}`));

/** Some values as one text, which is equal for equal values, nulls included, and can be joined on by hashing. */
export const rowText = (values: readonly string[]): string => `cast(row(${values.join(', ')}) as text)`;
