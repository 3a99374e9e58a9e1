// What started a task, as one text: a tool's exposed name without any override and, on a line each, the tools that it was asked to run.
import type { CalledTool } from "../core/target.ts";

import type { Server, View } from "../views/view.ts";
import { withInnerTools } from "./inner-tools.ts";

export function originOf({ exposedName, usualName, innerTools = [] }: CalledTool): string {
  return [usualName || exposedName, ...innerTools].join("\n");
}

export function exposedNameOf(origin: string): string {
  return origin.split("\n", 1)[0] ?? "";
}

/** The tool that started a task, with its present verdict apart from conditions. Nothing if the view lacks it. */
export function findOrigin(view: View, origin: string): { server: Server; tool: CalledTool } | undefined {
  const [exposedName = "", ...innerTools] = origin.split("\n");
  const { tools } = view.listing;
  const entry = tools.get(exposedName) ?? tools.values().find(({ item }) => item.usualName === exposedName);
  const server = entry && view.servers[entry.serverIndex];
  return server && { server, tool: withInnerTools(server, entry.item, innerTools) };
}
