import { compact, dollars } from '../../ui/format.logic.ts';
import { useCommands } from '../commands/index.ts';
import { useThread } from '../thread-view/index.ts';
import styles from './Composer.module.css';
import { contextShare, contextTokens, NEARLY_FULL } from './context.logic.ts';

export function ContextMeter() {
  const commands = useCommands();
  const thread = useThread((state) => state.thread);
  if (!thread?.last_usage) return null;
  const { last_usage: usage, spent } = thread;
  const share = contextShare(usage);
  const percent = Math.round(share * 100);
  const used = `${compact(contextTokens(usage))} of ${compact(usage.context_window)} tokens`;
  const total = `${compact(spent.input_tokens)} in, ${compact(spent.output_tokens)} out`;
  return (
    <button
      type="button"
      className={styles.meter}
      aria-haspopup="dialog"
      onClick={() => commands.run('context.open')}
    >
      <span
        role="meter"
        aria-label="Context used"
        aria-valuenow={percent}
        aria-valuetext={used}
        data-full={share >= NEARLY_FULL}
        title={`Context: ${used} (${percent}%)\nWhole thread: ${total}`}
      >
        <svg viewBox="0 0 16 16" aria-hidden>
          <circle cx="8" cy="8" r="7" />
          <circle cx="8" cy="8" r="2.5" pathLength="100" strokeDasharray={`${percent} 100`} />
        </svg>
        {compact(contextTokens(usage))} / {compact(usage.context_window)}
        {spent.cost_usd > 0 && ` · ${dollars(spent.cost_usd)}`}
      </span>
    </button>
  );
}
