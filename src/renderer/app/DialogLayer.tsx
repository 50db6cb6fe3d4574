import { useEffect } from 'react';
import { firstPaint } from '../ui/first-paint.ts';
import { onDemand } from '../ui/on-demand.tsx';
import { useDialog } from '../ui/dialogs/dialog-store.ts';

const Dialogs = onDemand(async () => (await import('./DialogSwitch.tsx')).DialogSwitch);

export function DialogLayer() {
  const { request } = useDialog();
  // Ready before the first shortcut, so that what is typed after it lands in the dialog.
  useEffect(() => void firstPaint().then(Dialogs.preload), []);
  return request && <Dialogs key={request.kind} request={request} />;
}
