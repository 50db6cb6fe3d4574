import { onDemand } from '../../ui/on-demand.tsx';
import { useWorkplace } from './useWorkplace.ts';

const Offers = onDemand(async () => (await import('./Offers.tsx')).Offers);

export function WorktreeOffers() {
  const { project, worktree, isOffered } = useWorkplace();
  return project !== null && isOffered && <Offers project={project} inWorktree={worktree !== false} />;
}
