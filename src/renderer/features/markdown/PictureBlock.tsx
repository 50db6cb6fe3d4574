import { Maximize2 } from 'lucide-react';
import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import type { Picture, PictureCode } from '../../../shared/markdown/pictures.ts';
import { useCall } from '../../bridge/useCall.ts';
import { IconButton } from '../../ui/Button.tsx';
import { useHasBeenVisible } from '../../ui/useHasBeenVisible.ts';
import { CodeFrame, CodeLines } from './CodeBlock.tsx';
import styles from './Drawn.module.css';
import { SourceButton } from './source-view.tsx';

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

function watchScheme(onChange: () => void) {
  darkScheme.addEventListener('change', onChange);
  return () => darkScheme.removeEventListener('change', onChange);
}

/** In an `img`, even an SVG can run nothing and load nothing. */
function PictureView({ picture, label }: { picture: Picture; label: string }) {
  const image = useRef<HTMLImageElement>(null);
  useEffect(() => {
    const address = URL.createObjectURL(new Blob([picture.bytes], { type: picture.media_type }));
    image.current?.setAttribute('src', address);
    return () => URL.revokeObjectURL(address);
  }, [picture]);
  return <img ref={image} alt={label} width={picture.width} height={picture.height} />;
}

/** Its source until it has been drawn, and for good if it cannot be. */
export function PictureBlock({ code }: { code: PictureCode }) {
  const { language, text } = code;
  const frame = useRef<HTMLDivElement>(null);
  const seen = useHasBeenVisible(frame, '100% 0px');
  const dark = useSyncExternalStore(watchScheme, () => language === 'mermaid' && darkScheme.matches);
  const { value: picture, error } = useCall('pictures.draw', seen ? { language, text, dark } : null);
  const [asSource, setAsSource] = useState(false);
  const [fullSize, setFullSize] = useState(false);
  const actions = picture && (
    <>
      <IconButton
        label="Actual size"
        icon={Maximize2}
        aria-pressed={fullSize}
        onClick={() => setFullSize(!fullSize)}
      />
      <SourceButton shown={asSource} toggle={() => setAsSource(!asSource)} />
    </>
  );
  return (
    <CodeFrame ref={frame} code={code} actions={actions}>
      <div className={styles.picture} data-drawn data-language={language} data-full-size={fullSize}>
        {picture && !asSource && (
          <div className={styles.drawing} data-drawing tabIndex={fullSize ? 0 : undefined}>
            <PictureView picture={picture} label={language === 'svg' ? 'SVG picture' : 'Mermaid diagram'} />
          </div>
        )}
        <div className={styles.source}>
          <CodeLines code={code} wanted={seen && (asSource || error !== undefined)} />
        </div>
      </div>
      {error && (
        <p className={styles.problem} data-drawing>
          Not drawn. {error}
        </p>
      )}
    </CodeFrame>
  );
}
