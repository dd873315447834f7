import { expect, test } from 'vitest';
import { compileAction } from './action.ts';
import { Document } from './document.ts';
import { inherit } from './extend.ts';

const SHARED = `parameters: { site: text, note: text }
rules: [{ check: given.site <> '', message: shared }]`;

function action(text, files = { 'shared.yaml': SHARED }) {
  const find = (name) => files[name] && new Document(name, files[name]);
  const whole = `${text}\nsteps: [{ into: t, set: { site: given.site } }]`;
  return compileAction(inherit(new Document('own.yaml', whole), find), 'own');
}

test('an action has the parameters and rules that it extends, before its own', () => {
  const { parameters, procedure } = action(`extends: shared.yaml
parameters: { job: text, note: null }
rules: [{ check: given.job <> '', message: own }]`);
  expect(parameters.map(({ name }) => name)).toEqual(['site', 'job']);
  expect(procedure.kind.rules.flatMap(({ message }) => message)).toEqual(['shared', 'own']);
});

test('a mistake is placed in the file that has it', () => {
  const wrong = { 'shared.yaml': SHARED.replace('given.site', 'given.sit') };
  expect(() => action('extends: shared.yaml', wrong)).toThrow('shared.yaml:2:18: ');
  expect(() => action('extends: lost.yaml')).toThrow('own.yaml:1:10: no file beside this one is named `lost.yaml`');
  expect(() => action('extends: a.yaml', { 'a.yaml': 'extends: a.yaml' })).toThrow('extends itself');
});
