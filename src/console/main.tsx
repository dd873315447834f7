import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { cache } from './api/reading.ts';
import { App } from './shell/app.tsx';
import { restoreTheme } from './shell/theme.tsx';

restoreTheme();
createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={cache}>
    <App />
  </QueryClientProvider>,
);
