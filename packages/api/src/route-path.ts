import { RouteKind } from "./schemas.ts";

/** The path at which the edge serves a route. */
export function routePath(kind: RouteKind, id: string): string {
  if (kind === RouteKind.TEAM) return `/mcp/team/${id}`;
  if (kind === RouteKind.GROUP) return `/mcp/group/${id}`;
  return `/mcp/${id}`;
}
