import { addToken, addUser, removeToken, removeUser, users } from '../../operations/access/accounts.ts';
import { command } from '../command.ts';
import { styled } from '../terminal/line.ts';
import { drawTable, titled } from '../terminal/table.ts';

const ONCE = styled('Only its hash is kept, so it cannot be shown again.', 'dim');

export const usersCommand = command({
  operation: users,
  positional: [],
  examples: ['waybill users'],
  draw({ accounts }, screen) {
    if (accounts.length === 0) return ['No users or tokens. Add one with: waybill add-user NAME --role operator'];
    const rows = accounts.map(({ name, kind, role, made_at, expires_at }) => [
      name,
      kind,
      role,
      made_at.slice(0, 10),
      expires_at?.slice(0, 10) ?? '',
    ]);
    return drawTable(titled(['name', 'kind', 'role', 'added', 'expires']), rows, screen);
  },
});

export const addUserCommand = command({
  operation: addUser,
  positional: ['name'],
  examples: [
    'waybill add-user night-desk --role operator',
    'waybill add-user night-desk --role viewer --replace --password-file /dev/stdin',
  ],
  draw: ({ name, role, password }) => [
    `Added ${name} as ${role}.`,
    ...(password ? [`Password: ${password}`, ONCE] : []),
  ],
});

export const addTokenCommand = command({
  operation: addToken,
  positional: ['name'],
  examples: ['waybill add-token prometheus --role viewer --expires "90 days"'],
  draw: ({ name, role, token }) => [`Added ${name} as ${role}.`, `Token: ${token}`, ONCE],
});

export const removeUserCommand = command({
  operation: removeUser,
  positional: ['name'],
  examples: ['waybill remove-user night-desk'],
  draw: ({ name }) => [`Removed ${name}, whose sessions have ended.`],
});

export const removeTokenCommand = command({
  operation: removeToken,
  positional: ['name'],
  examples: ['waybill remove-token prometheus'],
  draw: ({ name }) => [`Removed ${name}.`],
});
