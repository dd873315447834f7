import type { ComponentProps, ReactNode } from 'react';
import { Icon, type IconName } from './icon.tsx';

export interface Look {
  look?: 'primary' | 'danger' | 'plain';
  compact?: boolean;
  icon?: IconName;
  /** Names a button that shows only its icon. */
  label?: string;
  children?: ReactNode;
}

function dressed({ look, compact, icon, label, children, ...rest }: Look) {
  return {
    ...rest,
    className: ['button', look, compact && 'compact', !children && 'square'].filter(Boolean).join(' '),
    'aria-label': label,
    title: label,
    children: (
      <>
        {icon && <Icon name={icon} />}
        {children}
      </>
    ),
  };
}

export const Button = (props: Look & ComponentProps<'button'>) => <button type="button" {...dressed(props)} />;

export const LinkButton = (props: Look & ComponentProps<'a'>) => <a {...dressed(props)} />;
