import { useEffect, useRef, useState } from 'react';
import type { FileDiff, ReviewFile } from '../../../shared/review.ts';
import { useCall } from '../../bridge/useCall.ts';
import { bytes } from '../../ui/format.logic.ts';
import type { Side } from '../diff/index.ts';
import { useReview } from './hooks.ts';
import styles from './Rows.module.css';

const REASONS = {
  binary: 'A binary file',
  large: 'Too large to compare by lines',
  filtered: 'Git stores this file through a filter, such as LFS',
};

function Picture({ file, side, size }: { file: ReviewFile; side: Side; size: number }) {
  const { value, error, pending } = useCall('review.image', {
    ...useReview().shown.changes.target,
    sides: file.sides,
    side,
  });
  const image = useRef<HTMLImageElement>(null);
  const [detail, setDetail] = useState('');
  const name = side === 'old' ? 'Before' : 'After';

  useEffect(() => {
    if (!value || !image.current) return undefined;
    const url = URL.createObjectURL(new Blob([value.bytes], { type: value.type }));
    image.current.src = url;
    return () => URL.revokeObjectURL(url);
  }, [value]);

  return (
    <figure data-side={side}>
      <div>
        {value ? (
          <img
            ref={image}
            alt={`${file.path}, ${name.toLowerCase()}`}
            onLoad={({ currentTarget }) =>
              setDetail(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)
            }
            onError={() => setDetail('It cannot be drawn')}
          />
        ) : (
          !pending && (error ?? 'It is not an image that can be drawn.')
        )}
      </div>
      <figcaption>{[name, detail, bytes(size)].filter(Boolean).join(' · ')}</figcaption>
    </figure>
  );
}

/** What changed in a file that has no lines to show. */
export function Summary({ file, diff: { old_bytes, new_bytes } }: { file: ReviewFile; diff: FileDiff }) {
  if (file.kind === 'image') {
    return (
      <div className={styles.pictures}>
        {old_bytes !== null && <Picture file={file} side="old" size={old_bytes} />}
        {new_bytes !== null && <Picture file={file} side="new" size={new_bytes} />}
      </div>
    );
  }
  if (file.kind === 'text' || file.kind === 'link')
    return (
      <p className={styles.note}>
        {old_bytes === null || new_bytes === null ? 'An empty file' : 'No lines differ'}
      </p>
    );
  const sizes = [old_bytes, new_bytes].flatMap((size) => (size === null ? [] : bytes(size)));
  return <p className={styles.note}>{`${REASONS[file.kind]} · ${sizes.join(' → ')}`}</p>;
}
