import { suggestion } from '../finding/nearest.ts';
import { multiply, negate, parseDecimal, power10 } from './exact.ts';
import { operators } from './operators.ts';
import { type AggregateSyntax, parseExpression, type Syntax } from './parse.ts';
import { type Callee, type Expression, ExpressionError, type Literal } from './tree.ts';
import { isNumeric, type Kind, parseValue, typeOf, type ValueType } from './value.ts';

/** Says what names mean. Both methods throw an `ExpressionError` for what they do not know. */
export interface Scope<T> {
  /** `a.b` is `['a', 'b']`, and a function of no arguments is `['name()']`. */
  resolve(path: readonly string[], at: number): Expression<T>;
  /** Usually checks the parts in an inner scope, with `checkSyntax`, and gives a reference to the result. */
  aggregate?(syntax: AggregateSyntax): Expression<T>;
  /** The user's own functions, by their names in lower case. */
  readonly functions?: ReadonlyMap<string, Callee>;
}

const ROUNDINGS = ['round', 'trunc', 'floor', 'ceil'];
const MAX_DIGITS = 38;

const whole = (text: string, at: number): Syntax => ({ node: 'number', text, at });

export function describeType(type: ValueType): string {
  if (type.kind === 'text' || type.kind === 'null') return type.kind;
  return type.kind === 'integer' ? 'an integer' : `a ${type.kind}`;
}

function temporalLiteral(text: string, type: ValueType, at: number): Literal {
  const value = parseValue(text, type);
  if (value === undefined) throw new ExpressionError(`'${text}' is not ${describeType(type)} in ISO form`, at);
  return { node: 'literal', type, value };
}

/** Converts to `type` where nothing can be lost, and otherwise says why not. */
export function convert<T>(expression: Expression<T>, type: ValueType, at = 0): Expression<T> {
  const from = expression.type;
  if (from.kind === type.kind && from.scale === type.scale) return expression;
  if (from.kind === 'null') return { node: 'literal', type, value: null };
  if (isNumeric(from) && isNumeric(type)) {
    if (from.scale > type.scale) {
      throw new ExpressionError(
        `this has ${from.scale} decimals where ${type.scale} fit; use round(…, ${type.scale})`,
        at,
      );
    }
    if (expression.node !== 'literal') return { node: 'call', type, operator: 'widen to', args: [expression] };
    const { value } = expression;
    return {
      node: 'literal',
      type,
      value: value === null ? null : multiply(value as number, power10(type.scale - from.scale)),
    };
  }
  if (expression.node === 'literal' && typeof expression.value === 'string' && /date|time/.test(type.kind)) {
    return temporalLiteral(expression.value, type, at);
  }
  throw new ExpressionError(`expected ${describeType(type)}, but this is ${describeType(from)}`, at);
}

/** One operator on typed arguments. */
export function apply<T>(name: string, given: readonly Expression<T>[], at = 0): Expression<T> {
  const operator = operators.get(name);
  if (!operator) {
    const functions = [...operators.keys()].filter((key) => /^\w+$/.test(key));
    throw new ExpressionError(`unknown function \`${name}\`${suggestion(name, functions)}`, at);
  }
  const args =
    name === '||' ? given.map((arg) => (arg.type.kind === 'text' ? arg : apply('cast to text', [arg]))) : given;
  const signature = operator.type(args);
  if (!signature) {
    const found = args.map((arg) => describeType(arg.type)).join(' and ');
    throw new ExpressionError(`\`${name === 'negate' ? '-' : name}\` takes ${operator.takes}, not ${found}`, at);
  }
  const converted = args.map((arg, i) => convert(arg, signature.args[i]!, at));
  const [first] = converted;
  if (name === 'negate' && first?.node === 'literal' && first.value !== null) {
    return { ...first, value: negate(first.value as number) };
  }
  return { node: 'call', type: signature.result, operator: name, args: converted };
}

function checkCall<T>({ name, args, at }: Syntax & { node: 'call' }, scope: Scope<T>): Expression<T> {
  const [first, ...others] = args;
  if (name === '/')
    throw new ExpressionError('a division must state its rounding, as in round(a / b, 2) or ceil(a / b)', at);
  if (name.endsWith(' literal') && first?.node === 'text') {
    return temporalLiteral(first.text, typeOf(name.split(' ')[0] as Kind), at);
  }
  const callee = scope.functions?.get(name);
  if (callee) {
    const given = args.map((arg) => checkSyntax(arg, scope));
    return { node: 'call', type: callee.type, operator: 'user function', args: given, callee };
  }
  let operands = args;
  if (ROUNDINGS.includes(name) && first) {
    const quotient = first.node === 'call' && first.name === '/' ? first.args : [first, whole('1', at)];
    operands = [...quotient, ...(others.length ? others : [whole('0', at)])];
  }
  return apply(
    name,
    operands.map((operand) => checkSyntax(operand, scope)),
    at,
  );
}

export function checkSyntax<T>(syntax: Syntax, scope: Scope<T>): Expression<T> {
  switch (syntax.node) {
    case 'number': {
      if (syntax.text.length > MAX_DIGITS)
        throw new ExpressionError(`a number is limited to ${MAX_DIGITS} digits`, syntax.at);
      const scale = syntax.text.split('.')[1]?.length ?? 0;
      return {
        node: 'literal',
        type: typeOf(scale ? 'decimal' : 'integer', scale),
        value: parseDecimal(syntax.text, scale)!,
      };
    }
    case 'text':
      if (syntax.text.includes('\0')) throw new ExpressionError('text cannot hold a NUL character', syntax.at);
      return { node: 'literal', type: typeOf('text'), value: syntax.text };
    case 'constant':
      return { node: 'literal', type: typeOf(syntax.value === null ? 'null' : 'flag'), value: syntax.value };
    case 'name':
      return scope.resolve(syntax.path, syntax.at);
    case 'aggregate':
      if (!scope.aggregate) throw new ExpressionError(`\`${syntax.name}\` cannot be used here`, syntax.at);
      return scope.aggregate(syntax);
    case 'call':
      return checkCall(syntax, scope);
  }
}

/** Text to a typed tree, converted to `expected` if that is given. Throws an `ExpressionError`. */
export function compileExpression<T>(text: string, scope: Scope<T>, expected?: ValueType): Expression<T> {
  const expression = checkSyntax(parseExpression(text), scope);
  return expected ? convert(expression, expected) : expression;
}
