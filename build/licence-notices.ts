import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';
import { z } from 'zod';

const PACKAGE_FOLDER = /^[^\0]*\/node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|notice|copying)/i;
const Manifest = z.object({ name: z.string(), version: z.string(), license: z.string().optional() });

function noticeOf(folder: string): string {
  const read = (name: string) => readFileSync(join(folder, name), 'utf8').trim();
  const { name, version, license = 'see below' } = Manifest.parse(JSON.parse(read('package.json')));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => read(entry.name));
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/**
 * Plugins that write THIRD-PARTY-NOTICES.txt beside a bundle, for each package that is in it.
 * Vite's own `build.license` leaves out what only a web worker uses.
 */
export function licenceNotices(): { gather: Plugin; write: Plugin } {
  const folders = new Set<string>();
  return {
    gather: {
      name: 'gather-licences',
      renderChunk(_code, { moduleIds }) {
        for (const id of moduleIds) {
          const [folder] = PACKAGE_FOLDER.exec(id.replaceAll('\\', '/')) ?? [];
          if (folder) folders.add(folder);
        }
      },
    },
    write: {
      name: 'write-licences',
      generateBundle() {
        const notices = [...new Set([...folders].map(noticeOf))].sort();
        const source = `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
        this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-NOTICES.txt', source });
      },
    },
  };
}
