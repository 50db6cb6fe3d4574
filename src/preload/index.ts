import { contextBridge, ipcRenderer, webUtils, type IpcRendererEvent } from 'electron';
import { CALL_CHANNEL, PUSH_CHANNEL } from '../shared/ipc/channels.ts';
import type { Bridge, Push } from '../shared/ipc/contract.ts';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  pathOf: (file) => webUtils.getPathForFile(file),
  onPush(listener) {
    const forward = (_event: IpcRendererEvent, pushes: Push[]) => pushes.forEach((push) => listener(push));
    ipcRenderer.on(PUSH_CHANNEL, forward);
    return () => ipcRenderer.off(PUSH_CHANNEL, forward);
  },
};

contextBridge.exposeInMainWorld('clew', bridge);
