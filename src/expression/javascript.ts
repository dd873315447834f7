import { any, type Code, join, js, nothing, run, variable } from './code.ts';
import { operators } from './operators.ts';
import type { Expression } from './tree.ts';
import type { Value } from './value.ts';

/** Turns expressions into JavaScript for one function, which must also hold `declarations()`. */
export class Emitter<T> {
  private readonly temporaries: Code[] = [];
  private readonly reference: (target: T) => Code;

  /** `reference` gives a variable, or other code that is cheap and safe to repeat. */
  constructor(reference: (target: T) => Code) {
    this.reference = reference;
  }

  private readonly temporary = (): Code => {
    this.temporaries.push(variable(js`t`, this.temporaries.length));
    return this.temporaries.at(-1)!;
  };

  emit(expression: Expression<T>): Code {
    if (expression.node === 'literal') return js`${expression.value}`;
    if (expression.node === 'reference') return this.reference(expression.target);
    const operator = operators.get(expression.operator)!;
    if (operator.seesNull)
      return js`(${operator.js(
        expression.args.map((arg) => this.emit(arg)),
        expression,
        this.temporary,
      )})`;

    const nulls: Code[] = [];
    const args = expression.args.map((arg) => {
      const code = this.emit(arg);
      const held = arg.node === 'call' ? this.temporary() : code;
      if (arg.node === 'call') nulls.push(js`(${held} = ${code}) === null`);
      else if (arg.node === 'reference' || arg.value === null) nulls.push(js`${code} === null`);
      return held;
    });
    return js`(${any(nulls)} ? null : ${operator.js(args, expression, this.temporary)})`;
  }

  declarations(): Code {
    return this.temporaries.length ? js`var ${join(this.temporaries, js`, `)};` : nothing;
  }
}

/** Works out an expression once. Code that runs for every record uses an `Emitter`. */
export function evaluate<T>(expression: Expression<T>, valueFor: (target: T) => Value): Value {
  const emitter = new Emitter<T>((target) => js`${valueFor(target)}`);
  const code = emitter.emit(expression);
  return run(js`${emitter.declarations()} return ${code};`);
}
