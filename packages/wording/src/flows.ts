import { type MarkSource, type PathStep, PolicyAction, ToolLabel, ToolLabelSchema } from "@teamgate/api";

export const toolLabels = { private: ToolLabel.PRIVATE, untrusted: ToolLabel.UNTRUSTED, outbound: ToolLabel.OUTBOUND };

export function labelWord(label: ToolLabel): string {
  return ToolLabelSchema.value[label]?.localName.toLowerCase() ?? "unknown";
}

/** Hold every outbound tool once an agent has read both private data and untrusted text. */
export const recommendedFlowRule = {
  allServers: true,
  tool: "*",
  action: PolicyAction.REQUIRE_APPROVAL,
  labels: [ToolLabel.OUTBOUND],
  after: [ToolLabel.PRIVATE, ToolLabel.UNTRUSTED],
  beside: true,
};

export function describeStep({ serverName, tool, assumed }: PathStep): string {
  if (!serverName) return "a tool of another team";
  const what = tool === "" ? "resources or prompts" : tool === "*" ? "an unlisted tool" : tool;
  return `${what} on ${serverName}${assumed ? " (unlabelled)" : ""}`;
}

/** It goes on from "An agent could". */
export function describePath(path: readonly PathStep[]): string {
  const [secret, bait, exit] = path.map(describeStep);
  return `read private data with ${secret} and untrusted text with ${bait}, and send data out with ${exit}`;
}

export function describeSource({ label, tool, serverName }: MarkSource): string {
  return `${label === ToolLabel.PRIVATE ? "private data" : "untrusted text"} from ${tool} on ${serverName}`;
}
