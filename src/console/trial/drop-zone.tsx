import { useRef, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';

export function DropZone({ note, onFiles }: { note: string; onFiles(files: File[]): void }) {
  const chooser = useRef<HTMLInputElement>(null);
  const [isOver, setOver] = useState(false);
  function take(files: FileList | null): void {
    if (files?.length) onFiles([...files]);
  }
  return (
    <section
      aria-label="Drop files"
      className={isOver ? 'drop over' : 'drop'}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
    >
      <Icon name="upload" />
      <strong>Drop a file here</strong>
      <span className="soft">{note}</span>
      <Button onClick={() => chooser.current!.click()}>Choose files</Button>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          take(target.files);
          // Or the same file, mended, could not be chosen again.
          target.value = '';
        }}
      />
    </section>
  );
}
