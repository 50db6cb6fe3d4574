// Packages the built app into dist/, for the system that this runs on.
// Usage: node build/package.mjs [--installer]
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'electron-builder';
import { ensureElectron } from './electron.mjs';

const { platform, arch } = process;
const THIS_PLATFORM = `${platform}-${arch}`;

await build({
  dir: !process.argv.includes('--installer'),
  publish: 'never',
  config: {
    // src/main/desktop/main.ts gives Windows the same id.
    appId: 'app.clew.desktop',
    icon: 'build/icons/app.png',
    electronDist: (await ensureElectron()).folder,
    // Every native module ships N-API binaries.
    npmRebuild: false,
    electronLanguages: ['en-US', 'en'],
    files: [
      'out',
      '!node_modules/better-sqlite3/{deps,src}',
      `!node_modules/better-sqlite3/prebuilds/!(${THIS_PLATFORM}.node)`,
      `!node_modules/fs-native-extensions/prebuilds/!(${THIS_PLATFORM})`,
      '!node_modules/node-addon-api',
      '!**/*.{bare,c,h,gyp}',
      '!**/CMakeLists.txt',
    ],
    asarUnpack: ['**/*.node', 'node_modules/@vscode/ripgrep-*/bin'],
    extraResources: [
      { from: 'build/package', to: 'bin', filter: platform === 'win32' ? 'clew.cmd' : 'clew' },
      { from: 'out', to: 'licences', filter: '*/THIRD-PARTY-NOTICES.txt' },
      { from: 'LICENSE', to: 'licences/LICENSE' },
    ],
    // Electron's demo app, which is left in when `electronDist` is given.
    afterPack: ({ packager, appOutDir }) =>
      rm(join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true }),
    electronFuses: {
      // The `clew` command is this program run as Node.
      runAsNode: true,
      // Turning it off also drops NODE_EXTRA_CA_CERTS, which a company's proxy needs.
      enableNodeOptionsEnvironmentVariable: true,
      enableNodeCliInspectArguments: false,
      // There are no cookies, and it would make macOS ask for the keychain.
      enableCookieEncryption: false,
      enableEmbeddedAsarIntegrityValidation: true,
      onlyLoadAppFromAsar: true,
      grantFileProtocolExtraPrivileges: false,
      resetAdHocDarwinSignature: true,
    },
    linux: {
      target: 'tar.gz',
      executableName: 'clew-desktop',
      extraResources: [
        { from: 'build/package/clew.desktop', to: 'share/applications/clew.desktop' },
        { from: 'build/icons/app.png', to: 'share/icons/hicolor/512x512/apps/clew.png' },
      ],
    },
    mac: { target: 'dmg', category: 'public.app-category.developer-tools' },
    win: { target: 'nsis' },
  },
});
