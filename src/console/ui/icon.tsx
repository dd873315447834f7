const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z';
const SHEET = 'M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5';
const TRAY = 'M4 16v2a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-2';

const paths = {
  good: `${RING}M8.2 12.3l2.6 2.6 5-5.4`,
  bad: 'M8.3 3h7.4L21 8.3v7.4L15.7 21H8.3L3 15.7V8.3zM9.2 9.2l5.6 5.6M14.8 9.2l-5.6 5.6',
  warn: 'M12 3.5 2.5 20h19zM12 10v4.2M12 17v.2',
  wait: `${RING}M12 7.5V12l3 2`,
  quiet: `${RING}M8.5 12h7`,
  today: 'M3 12h4l3-7 4 14 3-7h4',
  calendar: 'M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM4 10h16M8 3v4M16 3v4',
  file: `${SHEET}M9 13h6M9 17h4`,
  trial: `${SHEET}M9 14.5l2 2 4-4`,
  bell: 'M6 10a6 6 0 0 1 12 0c0 5 2 7 2 7H4s2-2 2-7zM10 20.5h4',
  scales: 'M12 4v16M8 20h8M5 7h14M5.5 7l-3 7a3.4 3.4 0 0 0 6 0zM18.5 7l-3 7a3.4 3.4 0 0 0 6 0z',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4.5 4.5',
  chart: 'M4 4v16h16M9 16v-4M13.5 16V7M18 16v-6',
  bolt: 'M13 3 5 13.5h6.5L11 21l8-10.5h-6.5z',
  table: 'M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 9.5h16M4 15h16M10 9.5V20',
  shield: 'M12 3 5 6v6c0 4.5 3 7.5 7 9 4-1.5 7-4.5 7-9V6zM9.2 12l2 2 3.6-4',
  grid: 'M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z',
  download: `${TRAY}M12 4v11M7.5 10.5 12 15l4.5-4.5`,
  upload: `${TRAY}M12 15V4M7.5 8.5 12 4l4.5 4.5`,
  inbound: 'M17 7 7 17M7 9v8h8',
  outbound: 'M7 17 17 7M9 7h8v8',
  replay: 'M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 4v4.5h-4.5',
  undo: 'M9 14 4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H11',
  play: 'M7 4.5v15L19 12z',
  pause: 'M8.5 5v14M15.5 5v14',
  plus: 'M12 5v14M5 12h14',
  tick: 'M5 12.5 10 17.5 19 7',
  pencil: 'M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5',
  bin: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  left: 'M14.5 6l-6 6 6 6',
  right: 'M9.5 6l6 6-6 6',
  arrow: 'M5 12h14M13 6l6 6-6 6',
  menu: 'M4 7h16M4 12h16M4 17h16',
  theme: 'M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z',
  key: 'M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.3 12.2 20 3.5M16.5 7l3 3',
  leave: 'M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h11M17 8l4 4-4 4',
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
