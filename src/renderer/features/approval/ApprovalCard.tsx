import { onDemand } from '../../ui/on-demand.tsx';
import { useThread } from '../thread-view/index.ts';

const Request = onDemand(async () => (await import('./ApprovalRequest.tsx')).ApprovalRequest);

export function ApprovalCard() {
  const approval = useThread(({ live }) => live?.approval);
  return approval && <Request key={approval.id} approval={approval} />;
}
