// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the bridge's file has such variables.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasSandbox } from "@teamgate/bridge";
import { writePrivateFile } from "@teamgate/files";

/** Writes the sample's bridge file, which from then on is the user's to edit. Returns its path. */
export async function sampleBridgeFile(dataDir: string, env: NodeJS.ProcessEnv): Promise<string> {
  const file = join(dataDir, "bridge.json");
  if (existsSync(file)) return file;
  const notes = {
    command: "node",
    args: [join(import.meta.dirname, "notes-server.ts")],
    env: { NOTES_TOKEN: "${secret:NOTES_TOKEN}" },
    // This server is the sample's own code, so it can run where there is no sandbox.
    ...(!(await hasSandbox(env)) && { sandbox: false }),
  };
  await writePrivateFile(file, JSON.stringify({ mcpServers: { notes } }, null, 2));
  return file;
}
