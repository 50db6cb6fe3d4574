import { GitFork } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useCommands } from '../commands/index.ts';
import { useThread } from '../thread-view/index.ts';

function Countdown({ until }: { until: string }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  // A screen reader would read out every second.
  return <span aria-hidden> in {Math.max(1, Math.round((Date.parse(until) - now) / 1000))} s</span>;
}

/** The turn is waiting to write the thread's first summary. */
export function ForkOffer() {
  const commands = useCommands();
  const until = useThread(({ live }) => live?.fork_offer);
  if (!until) return null;
  const actions = (
    <>
      <Button
        icon={GitFork}
        title="Starts fresh with your message, and can look up everything said here"
        onClick={() => commands.run('thread.fork')}
      >
        Fork instead
      </Button>
      <Button variant="primary" onClick={() => commands.run('context.summarise')}>
        Summarise now
      </Button>
    </>
  );
  return (
    <Notice tone="info" title="The context is full." actions={actions}>
      The oldest turns will be summarised
      <Countdown until={until} />.
    </Notice>
  );
}
