export { ConnectDialog } from './ConnectDialog.tsx';
export { refreshModels, useModels } from './model-store.ts';
export { DefaultModelChooser, TurnModelChooser } from './ModelChooser.tsx';
export { describeFound, modelName } from './models.logic.ts';
export { Providers } from './Providers.tsx';
