import { useEffect, useRef } from 'react';
import { useLive } from '../api/live.ts';
import { Button } from '../ui/button.tsx';
import { Card } from '../ui/card.tsx';
import { Dialogs } from '../ui/dialog.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Boundary } from './boundary.tsx';
import { useRoute } from './route.ts';
import { useSections } from './sections.tsx';
import { Sidebar } from './sidebar.tsx';

function NoSuchPage() {
  return (
    <Page title="No such page">
      <Card>
        <Empty icon="search" title="Nothing is here">
          The address is wrong, or your role does not reach this page.
        </Empty>
      </Card>
    </Page>
  );
}

export function Shell() {
  const [[first = '', item], isHeard] = [useRoute().path, useLive()];
  const section = useSections().find(({ path }) => path === first);
  const place = `${first}/${item}`;
  const main = useRef<HTMLElement>(null);
  const shown = useRef(place);
  // A new page starts at its top, for the eye and for the keyboard.
  useEffect(() => {
    if (shown.current === place) return;
    shown.current = place;
    main.current!.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);
  return (
    <div className="shell">
      <div className="skip">
        <Button onClick={() => main.current!.focus()}>Skip to the page</Button>
      </div>
      <Dialogs>
        <Sidebar />
      </Dialogs>
      <main ref={main} tabIndex={-1} className="stack">
        {!isHeard && (
          <div role="alert">
            <Notice tone="warn" title="Waybill cannot be reached">
              This page has stopped updating. It will catch up when the server is back.
            </Notice>
          </div>
        )}
        <Boundary key={place}>
          <Dialogs>{section ? section.page(item) : <NoSuchPage />}</Dialogs>
        </Boundary>
      </main>
    </div>
  );
}
