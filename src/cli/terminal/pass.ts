// Drawing what `run` and `send` share.
import type { Fault } from '../../operations/exchange/pass.ts';
import type { Pass } from '../../operations/exchange/run.ts';
import { drawError } from './diagnostic.ts';
import { type Line, styled } from './line.ts';

export const drawFault = ({ task, interface: name, message }: Fault): Line[] =>
  drawError(`${name === null ? '' : `${name}: `}cannot ${task}: ${message}`);

export const drawUnsent = ({ interface: name, message }: Pass['unsent'][number]): Line => [
  styled('unsent', 'yellow', 'bold'),
  `: ${name}: ${message}`,
];
