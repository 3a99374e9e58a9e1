import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { type Era, revisions } from "./eras.ts";

const modes = { legacy: "legacy", modern: { pin: revisions.modern }, dual: "auto" } as const;

/** A connected client of the official SDK. Like the SDK, it speaks the legacy era unless told otherwise. */
export async function connectClient(
  url: string,
  token?: string,
  options: { era?: Era | "dual" } = {},
): Promise<Client> {
  const client = new Client(
    { name: "testkit", version: "1.0.0" },
    { versionNegotiation: { mode: modes[options.era ?? "legacy"] } },
  );
  const headers: Record<string, string> = token === undefined ? {} : { authorization: `Bearer ${token}` };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return client;
}
