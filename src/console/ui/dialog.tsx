import { createContext, type ReactNode, useContext, useId, useLayoutEffect, useRef, useState } from 'react';
import { Button, type Look } from './button.tsx';

const Showing = createContext<(dialog: ReactNode) => void>(() => {});

/** A dialog lives apart from its button, which a live page may take away while someone is typing. */
export function Dialogs({ children }: { children: ReactNode }) {
  const [dialog, setDialog] = useState<ReactNode>(null);
  return (
    <Showing value={setDialog}>
      {children}
      {dialog}
    </Showing>
  );
}

export const useShowDialog = () => useContext(Showing);

export function useCloseDialog(): () => void {
  const show = useShowDialog();
  return () => show(null);
}

export function DialogButton({ dialog, ...look }: Look & { dialog: ReactNode }) {
  const show = useShowDialog();
  return <Button {...look} aria-haspopup="dialog" onClick={() => show(dialog)} />;
}

interface Props {
  title: string;
  about?: ReactNode;
  submit: ReactNode;
  onSubmit(): void;
  children: ReactNode;
}

export function Dialog({ title, about, submit, onSubmit, children }: Props) {
  const [element, id, close] = [useRef<HTMLDialogElement>(null), useId(), useCloseDialog()];
  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('input:read-write, select:enabled')?.focus();
    // Closing, unlike removal, gives the focus back to the button.
    return () => dialog.close();
  }, [element]);
  return (
    <dialog ref={element} aria-labelledby={id} onCancel={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <header>
          <h2 id={id}>{title}</h2>
          {about && <p className="soft">{about}</p>}
        </header>
        <div className="stack">{children}</div>
        <footer>
          <Button onClick={close}>Close</Button>
          {submit}
        </footer>
      </form>
    </dialog>
  );
}
