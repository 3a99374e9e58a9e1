import { connectClient } from "@teamgate/testkit";

/** Between the fixture's names and URIs, which the suite has built in, and those of an aggregated route. */
export interface Naming {
  toGateway(name: string): string;
  fromGateway(name: string): string;
}

const scheme = "test://";

/** Reads the route's own lists, so that nothing here assumes how the gateway builds names. */
export async function learnNaming(url: string, token: string): Promise<Naming> {
  const client = await connectClient(url, token);
  const named = [...(await client.listTools()).tools, ...(await client.listPrompts()).prompts];
  const { resources } = await client.listResources();
  await client.close();

  // The scenarios also use URIs that are in no list, so for those it is the rule that has to be learned.
  const sample = resources[0];
  const path = sample?.title.slice(scheme.length);
  if (!sample?.uri.endsWith(path)) {
    throw new Error(`Cannot tell how the route namespaces URIs from its list: ${JSON.stringify(resources)}`);
  }
  const namespace = sample.uri.slice(0, -path.length);
  const swap = (text: string, from: string, to: string) =>
    text.startsWith(from) ? to + text.slice(from.length) : text;
  return {
    toGateway: (text) => named.find(({ title }) => title === text)?.name ?? swap(text, scheme, namespace),
    fromGateway: (text) => named.find(({ name }) => name === text)?.title ?? swap(text, namespace, scheme),
  };
}

/** Renames whatever JSON text names a tool, prompt or resource. Arguments are the caller's, and stay as they are. */
export function renameIn(json: string, rename: (name: string) => string): string {
  const walk = (value: unknown, key: string): unknown => {
    if (typeof value === "string") return ["name", "uri", "uriTemplate"].includes(key) ? rename(value) : value;
    if (value === null || typeof value !== "object" || key === "arguments") return value;
    if (Array.isArray(value)) return value.map((item) => walk(item, key === "resourceSubscriptions" ? "uri" : ""));
    return Object.fromEntries(Object.entries(value).map(([inner, item]) => [inner, walk(item, inner)]));
  };
  return JSON.stringify(walk(JSON.parse(json), ""));
}
