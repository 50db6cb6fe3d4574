import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from './Button.tsx';
import { toastOnError } from './toasts/toast-store.ts';

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState(false);
  const reset = () => setCopied(false);
  return (
    <IconButton
      label={copied ? 'Copied' : label}
      icon={copied ? Check : Copy}
      onClick={() => toastOnError(navigator.clipboard.writeText(text).then(() => setCopied(true)))}
      onBlur={reset}
      onPointerLeave={reset}
    />
  );
}
