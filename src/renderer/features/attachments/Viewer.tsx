import { Download, FileText } from 'lucide-react';
import { useState } from 'react';
import { ENCODINGS, isEncodingOpen } from '../../../shared/encodings.ts';
import type { Piece, Recipient } from '../../../shared/ipc/attachment-calls.ts';
import { blobUrl, SHOWN_IMAGE_TYPES } from '../../../shared/ipc/channels.ts';
import type { Attachment, FileAttachment } from '../../../shared/log/content.ts';
import { Serial } from '../../../shared/serial.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog, DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { SegmentedControl } from '../../ui/Field.tsx';
import { bytes } from '../../ui/format.logic.ts';
import { Spinner } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { saveFile } from './file-actions.ts';
import { useZoom, ZoomControls } from './zoom.tsx';
import styles from './Viewer.module.css';

const VIEWS = [
  { value: 'sent', label: 'What the model gets' },
  { value: 'original', label: 'Original' },
] as const;

export interface ViewerProps {
  file: FileAttachment;
  /** All the attachments of its message. */
  among: Attachment[];
  recipient: Recipient;
  /** Given while the file is not yet sent. */
  onReread?: (file: FileAttachment) => void;
}

function PieceView({ piece, scale }: { piece: Piece; scale: number | undefined }) {
  if (piece.type === 'text') return <pre dir="auto">{piece.text}</pre>;
  const { name, hash, width, height } = piece;
  if (width)
    return (
      <img
        src={blobUrl(hash)}
        alt={name}
        width={width}
        height={height}
        loading="lazy"
        style={{ zoom: scale }}
      />
    );
  return (
    <p>
      <FileText /> The file itself, with the text and the look of every page.
    </p>
  );
}

function EncodingChoice({ value, onChange }: { value: string; onChange: (encoding: string) => void }) {
  return (
    <label className={styles.encoding}>
      Encoding
      <select value={value} onChange={(event) => onChange(event.target.value)}>
        {!(value in ENCODINGS) && <option value={value}>{value || 'Not text'}</option>}
        {Object.entries(ENCODINGS).map(([name, users]) => (
          <option key={name} value={name}>
            {users} ({name})
          </option>
        ))}
      </select>
    </label>
  );
}

/** Shows an attachment as the chosen agent is given it. */
export function Viewer({ file: opened, among, recipient, onReread }: ViewerProps) {
  const [file, setFile] = useState(opened);
  const [view, setView] = useState<(typeof VIEWS)[number]['value']>('sent');
  // A held arrow key chooses faster than a file is read.
  const [rereads] = useState(() => new Serial());
  const { value, error } = useCall('attachments.preview', { ...recipient, file, attachments: among });
  const { scroller, scale, zoom, onKeyDown } = useZoom();
  const isOriginal = view === 'original';
  const hasImages = isOriginal || value?.pieces.some((piece) => piece.type === 'file' && piece.width);

  async function reread(encoding: string): Promise<void> {
    const next = await call('attachments.reread', { file, encoding });
    onReread?.(next);
    setFile(next);
  }

  return (
    <Dialog title={file.name} size="full" onKeyDown={hasImages ? onKeyDown : undefined}>
      <div className={styles.tools}>
        {file.image && SHOWN_IMAGE_TYPES.includes(file.media_type) ? (
          <SegmentedControl label="Show" choices={VIEWS} value={view} onChange={setView} />
        ) : (
          <span>{VIEWS[0].label}</span>
        )}
        {onReread && isEncodingOpen(file) && (
          <EncodingChoice
            value={file.encoding?.name ?? ''}
            onChange={(encoding) => toastOnError(rereads.run(() => reread(encoding)))}
          />
        )}
        {hasImages && <ZoomControls scale={scale} zoom={zoom} />}
      </div>
      <div
        ref={scroller}
        className={styles.pieces}
        data-zoomed={scale !== undefined}
        role="region"
        aria-label={isOriginal ? VIEWS[1].label : VIEWS[0].label}
        tabIndex={0}
        data-autofocus
      >
        {isOriginal ? (
          <img src={blobUrl(file.hash)} alt={file.name} style={{ zoom: scale }} />
        ) : (
          <>
            {error && <Notice tone="danger">{error}</Notice>}
            {!value && !error && <Spinner />}
            {value && value.warnings.length > 0 && <Notice tone="warning">{value.warnings.join(' ')}</Notice>}
            {value?.pieces.map((piece, index) => (
              <PieceView key={index} piece={piece} scale={scale} />
            ))}
            {value?.excerpt && (
              <>
                <h3>The start of what it can read</h3>
                <pre dir="auto">{value.excerpt}</pre>
              </>
            )}
          </>
        )}
      </div>
      <DialogFoot>
        <Button icon={Download} onClick={() => toastOnError(saveFile(file))}>
          Save original ({bytes(file.size)})
        </Button>
      </DialogFoot>
    </Dialog>
  );
}
