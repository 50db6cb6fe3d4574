export {
  isTabShown,
  openPane,
  savePane,
  showConversation,
  showSidebar,
  togglePane,
  togglePaneExpanded,
  toggleSidebar,
  useIsShown,
  usePane,
} from './pane-store.ts';
export { Pane, type PaneTabs } from './Pane.tsx';
export { usePaneFocus } from './usePaneFocus.ts';
