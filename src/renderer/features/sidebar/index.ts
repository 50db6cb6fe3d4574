export { OwnerChooser } from './OwnerChooser.tsx';
export { refreshThreadList, subscribeToThreadList, useSidebar } from './sidebar-store.ts';
export { Sidebar } from './Sidebar.tsx';
export { StatusMark } from './StatusMark.tsx';
