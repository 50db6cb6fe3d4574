// What `Worktrees` loads on first use.
export { afterSetup, beforeSetup } from './around-setup.ts';
export { build } from './build.ts';
export { pinLeftCommits } from './left-commits.ts';
export { forgetInRepository, pinHead } from './registration.ts';
export { branchTip, currentBranch, repositoryOf } from './repository.ts';
export { finishSettingAside, setAside, tidyAbsent } from './set-aside.ts';
export { setupCommandOf } from './setup-command.ts';
export { sizeOfFolder } from './walk.ts';
