import { Button } from '../ui/button.tsx';

const KEY = 'waybill-theme';
const root = document.documentElement;

export function restoreTheme(): void {
  const chosen = localStorage.getItem(KEY);
  if (chosen) root.dataset.theme = chosen;
}

/** Switching back to the system's theme forgets the choice, so the console follows the system again. */
function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  if (next === system) {
    delete root.dataset.theme;
    localStorage.removeItem(KEY);
  } else {
    root.dataset.theme = next;
    localStorage.setItem(KEY, next);
  }
}

export const ThemeButton = () => (
  <Button look="plain" icon="theme" label="Switch between light and dark" onClick={switchTheme} />
);
