import type { Route } from '../route.ts';
import { aguiRoutes } from './agui-routes.ts';
import { contentRoutes } from './content-routes.ts';
import { searchRoutes } from './search-routes.ts';
import { sessionRoutes } from './session-routes.ts';
import { threadRoutes } from './thread-routes.ts';

export const ROUTES: Route[] = [
  ...threadRoutes,
  ...contentRoutes,
  ...searchRoutes,
  ...sessionRoutes,
  ...aguiRoutes,
];
