import { Dialog, DialogBody } from '../../ui/dialogs/Dialog.tsx';
import { Kbd } from '../../ui/Marks.tsx';
import { useIsMac } from './hooks.ts';
import { KEY_GROUPS, keyLabel } from './keys.logic.ts';
import styles from './Review.module.css';

export function KeysDialog() {
  const mac = useIsMac();
  return (
    <Dialog title="Review keys">
      <DialogBody>
        <div className={styles.keys} role="group" aria-label="Keys" tabIndex={0}>
          {Object.entries(KEY_GROUPS).map(([title, bindings]) => (
            <div key={title}>
              <h3>{title}</h3>
              <dl>
                {Object.values(bindings).map(({ keys, label }) => (
                  <div key={label}>
                    <dt>{label}</dt>
                    <dd>
                      {keys.map((key) => (
                        <Kbd key={key}>{keyLabel(key, mac)}</Kbd>
                      ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </div>
          ))}
        </div>
      </DialogBody>
    </Dialog>
  );
}
