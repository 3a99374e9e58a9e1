import { hash } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import type * as access from "@teamgate/access";
import { type ToolLabels, ToolLabelsSchema } from "@teamgate/api";
import type { ServerRow } from "../servers/servers.ts";
import { labelNames } from "../servers/tool-labels.ts";

/** Labels are stored with their server, so an entry's id is derived. */
export function labelsMessage(server: ServerRow, { pattern, labels }: access.ToolLabels): ToolLabels {
  return create(ToolLabelsSchema, {
    id: hash("sha256", `${server.id} ${pattern}`).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5"),
    serverId: server.id,
    serverName: server.name,
    tool: pattern,
    labels: labels.map(labelNames.value),
  });
}
