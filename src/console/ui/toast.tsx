import { createContext, type ReactNode, useContext, useEffect, useState } from 'react';
import { Notice } from './states.tsx';
import type { Tone } from './status.tsx';

export interface News {
  readonly tone: Tone;
  readonly text: string;
}

const SHOWN_FOR = 8000;

const Telling = createContext<(news: News) => void>(() => {});

/** Says what an act came to, once its dialog has gone. */
export const useToast = () => useContext(Telling);

export function Toasts({ children }: { children: ReactNode }) {
  const [news, setNews] = useState<News>();
  useEffect(() => {
    if (!news) return;
    const timer = setTimeout(setNews, SHOWN_FOR, undefined);
    return () => clearTimeout(timer);
  }, [news]);
  return (
    <Telling value={setNews}>
      {children}
      <div className="toasts" role="status">
        {news && <Notice tone={news.tone}>{news.text}</Notice>}
      </div>
    </Telling>
  );
}
