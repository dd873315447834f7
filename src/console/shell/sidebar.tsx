import { useState } from 'react';
import { useRead } from '../api/reading.ts';
import { QuickSearch } from '../search/quick-search.tsx';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { Account } from './account.tsx';
import { to, useRoute } from './route.ts';
import { type Section, useSections } from './sections.tsx';
import { useAbout } from './session.ts';
import { Brand } from './sign-in.tsx';

function Workspace() {
  const { workspace, env, siblings } = useAbout();
  if (siblings.length === 0)
    return (
      <div className="workspace-name">
        {workspace} {env && <span className="tag">{env}</span>}
      </div>
    );
  const here = siblings.find(({ url }) => new URL(url, location.href).pathname === location.pathname);
  return (
    <select
      className="input"
      aria-label="Workspace"
      value={here?.url}
      onChange={({ target }) => location.assign(target.value + to([]))}
    >
      {siblings.map(({ name, url }) => (
        <option key={url} value={url}>
          {name}
        </option>
      ))}
    </select>
  );
}

function SectionLink({ section: { path, title, icon } }: { section: Section }) {
  const [here = ''] = useRoute().path;
  const open = useRead('status', {}).data?.open_alerts ?? 0;
  return (
    <li>
      <a href={to([path])} aria-current={here === path ? 'page' : undefined}>
        <Icon name={icon} />
        {title}
        {path === 'alerts' && open > 0 && <span className="count">{open}</span>}
      </a>
    </li>
  );
}

export function Sidebar() {
  const route = useRoute();
  // On a phone the menu is open only until the page changes.
  const [openAt, setOpenAt] = useState<typeof route>();
  const isOpen = openAt === route;
  const groups = Map.groupBy(useSections(), ({ group }) => group);
  groups.delete(undefined);
  return (
    <header className="sidebar">
      <Brand>
        <span className="push place-name">{useAbout().workspace}</span>
        <Button
          look="plain"
          icon="menu"
          label="Menu"
          aria-expanded={isOpen}
          onClick={() => setOpenAt(isOpen ? undefined : route)}
        />
      </Brand>
      <div className={isOpen ? 'drawer open' : 'drawer'}>
        <Workspace />
        <QuickSearch />
        <nav aria-label="Pages">
          {[...groups].map(([group, sections]) => (
            <ul key={group}>
              {sections.map((section) => (
                <SectionLink key={section.path} section={section} />
              ))}
            </ul>
          ))}
        </nav>
        <Account />
      </div>
    </header>
  );
}
