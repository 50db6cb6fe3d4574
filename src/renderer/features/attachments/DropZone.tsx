import { Paperclip } from 'lucide-react';
import { useEffect, useState } from 'react';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useThreadView } from '../thread-view/index.ts';
import { attachInMemory, attachPaths } from './attach.ts';
import styles from './DropZone.module.css';

interface Props {
  /** May take some of the dropped paths for itself, and returns those to attach. */
  intercept?: (paths: string[]) => Promise<string[]>;
}

/** Takes files dropped anywhere on the window. Dragged text is left to the field it lands in. */
export function DropZone({ intercept }: Props) {
  const view = useThreadView();
  const [over, setOver] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const on = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      handle: (event: DragEvent, files: FileList) => void,
    ) => {
      const forFiles = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle(event, event.dataTransfer.files);
      };
      window.addEventListener(type, forFiles, { signal: listening.signal });
    };
    // When another element comes under the pointer, as in a streaming reply, `dragenter` alone decides on a drop.
    on('dragenter', () => setOver(true));
    on('dragover', () => setOver(true));
    on('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    on('drop', (_event, files) => {
      setOver(false);
      const paths = attachInMemory(view, files);
      if (intercept) toastOnError(intercept(paths).then((rest) => attachPaths(view, rest)));
      else attachPaths(view, paths);
    });
    return () => listening.abort();
  }, [view, intercept]);

  return (
    over && (
      <div className={styles.zone} role="status">
        <p>
          <Paperclip /> Drop to attach
        </p>
      </div>
    )
  );
}
