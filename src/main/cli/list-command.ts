import { LOCAL_USER } from '../../shared/ids.ts';
import { openHome } from '../home/open-home.ts';
import { printItems, shortTime } from './terminal.ts';

export async function list({ limit, json }: { limit?: number; json?: true }): Promise<void> {
  await using home = openHome({ env: process.env });
  const { items } = await home.picker.listReconciled({ user_id: LOCAL_USER, limit });
  const ifEmpty = 'No threads yet. Start one with: clew run --save "your message"';
  printItems(
    items,
    { json, ifEmpty },
    ({ id, updated_at, message_count, title }) =>
      `${id}  ${shortTime(updated_at)}  ${String(message_count).padStart(5)}  ${title}`,
  );
}
