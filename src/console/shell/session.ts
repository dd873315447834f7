import { createContext, useContext } from 'react';
import type { Role } from '../../operations/operation.ts';
import type { About } from '../../server/about.ts';

export const Session = createContext<About | null>(null);

export const useAbout = (): About => useContext(Session)!;

const roles: readonly Role[] = ['viewer', 'operator', 'admin'];

/** Decides only what is offered. The server decides what is allowed. */
export function useMay(): (role: Role) => boolean {
  const own = useAbout().role;
  return (role) => roles.indexOf(own) >= roles.indexOf(role);
}
