import { LOCAL_USER } from '../../shared/ids.ts';
import { openHome } from '../home/open-home.ts';
import { print, printJson, shortTime, tell } from './terminal.ts';

export async function list({ limit, json }: { limit?: number; json?: true }): Promise<void> {
  await using home = openHome({ env: process.env });
  const { items } = await home.picker.listReconciled({ user_id: LOCAL_USER, limit });
  if (json) {
    printJson({ items });
    return;
  }
  if (items.length === 0) tell('No threads yet. Start one with: clew run --save "your message"');
  const lines = items.map(
    ({ id, updated_at, message_count, title }) =>
      `${id}  ${shortTime(updated_at)}  ${String(message_count).padStart(5)}  ${title}\n`,
  );
  print(lines.join(''));
}
