export { MissingProject } from './MissingProject.tsx';
export { chooseProject } from './project-actions.ts';
export { ProjectChooser } from './ProjectChooser.tsx';
