import type { Route } from '../route.ts';
import { aguiRoutes } from './agui-routes.ts';
import { contentRoutes } from './content-routes.ts';
import { memoryRoutes } from './memory-routes.ts';
import { receiptRoutes } from './receipt-routes.ts';
import { searchRoutes } from './search-routes.ts';
import { sessionRoutes } from './session-routes.ts';
import { suggestionRoutes } from './suggestion-routes.ts';
import { threadRoutes } from './thread-routes.ts';

export const ROUTES: Route[] = [
  ...threadRoutes,
  ...contentRoutes,
  ...searchRoutes,
  ...sessionRoutes,
  ...memoryRoutes,
  ...suggestionRoutes,
  ...receiptRoutes,
  ...aguiRoutes,
];
