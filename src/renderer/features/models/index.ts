export { ConnectDialog } from './ConnectDialog.tsx';
export { DefaultModelChooser, TurnModelChooser } from './ModelChooser.tsx';
export { describeFound, modelChoices, modelName, offersModels, shortName } from './models.logic.ts';
export { Providers } from './Providers.tsx';
