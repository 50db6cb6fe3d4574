import { readFile } from 'node:fs/promises';

const LISTENING = '0A';

export interface ListeningSocket {
  /** As the kernel writes it: in hexadecimal, by 32-bit words in the machine's byte order. */
  address: string;
  port: number;
  inode: string;
}

/** All that listen in the process's network, which in a sandbox is not Clew's. See proc_net(5). */
export async function listeningSockets(pid: number): Promise<ListeningSocket[]> {
  // The kernel takes some milliseconds over each table. One is missing with no IPv6, and both once the process has gone.
  const read = (table: string) => readFile(`/proc/${pid}/net/${table}`, 'latin1').catch(() => '');
  return (await Promise.all([read('tcp'), read('tcp6')]))
    .flatMap((table) => table.split('\n'))
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , , state]) => state === LISTENING)
    .map(([, local = '', , , , , , , , inode = '']) => {
      const [address = '', port = ''] = local.split(':');
      return { address, port: parseInt(port, 16), inode };
    });
}
