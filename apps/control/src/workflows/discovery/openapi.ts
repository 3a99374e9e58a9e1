// The discovery of a REST API: its catalog is compiled from its document.
import { isPicked } from "@teamgate/access/operation-pick";
import type { Egress } from "@teamgate/egress";
import { type DiscoveredCatalog, printable } from "@teamgate/mcp";
import type { Operation } from "@teamgate/openapi/compile";
import { baseOf, catalogVersionPrefix } from "@teamgate/openapi/request";
import type { OpenApiSettings } from "../../platform/database/json-columns.ts";
import { compileDocument } from "../../platform/openapi/compiler.ts";
import { listOperations, toolLimits } from "../../store/openapi/documents.ts";
import type { ServerRow } from "../../store/servers/servers.ts";
import { type Contact, DocumentFetcher } from "./fetch-document.ts";

const maxWarnings = 20;
const checkTimeoutMs = 10_000;

function unfetched(what: string, error: Error & { status?: number }): Error {
  return Object.assign(new Error(`${what} cannot be fetched: ${error.message}.`), { status: error.status });
}

/**
 * Refuses a document at a URL that is none. It is asked for without a credential, so one that cannot be fetched is left
 * to discovery.
 */
export async function checkDocumentAt(
  egress: Egress,
  server: ServerRow,
  url: string,
  given: AbortSignal,
): Promise<void> {
  const plainHeaders = server.plainHeaders.map(({ name, value }) => ({ name: name.toLowerCase(), value }));
  const additions = { plainHeaders, secretHeaders: [], secretParameters: [] };
  const signal = AbortSignal.any([given, AbortSignal.timeout(checkTimeoutMs)]);
  const contact = { dispatcher: egress.dispatcher, url: server.url, credential: undefined, additions, signal };
  const fetched = await new DocumentFetcher(contact, url).fetch(url).catch(() => undefined);
  if (fetched) await listOperations(fetched.text);
}

/** `stored` gives the document that was registered as text. Rejects with one printable line for an operator. */
export async function discoverOpenApi(
  contact: Contact,
  { url, pick }: OpenApiSettings,
  stored: () => Promise<string>,
  maxTools: number,
): Promise<DiscoveredCatalog & { operations: readonly Operation[]; routes: string[] }> {
  const options = { ...toolLimits, maxTools, pick, owned: baseOf(contact).owned };
  const fetcher = url ? new DocumentFetcher(contact, url) : undefined;
  const fetched = await fetcher
    ?.fetch(url)
    .catch((error: Error) => Promise.reject(unfetched("The OpenAPI document", error)));
  const source = fetcher &&
    fetched && { url: fetched.url, load: async (file: string) => (await fetcher.fetch(file)).text };
  const outcome = await compileDocument(fetched?.text ?? (await stored()), options, source);
  // Otherwise the tools that need that file would go and come back with each outage.
  if (fetcher?.outage) throw unfetched("A file that the OpenAPI document refers to", fetcher.outage);
  if ("problem" in outcome) throw new Error(`The OpenAPI document cannot be used. ${outcome.problem}`);

  const { version, operations, tools } = outcome.compiled;
  const unserved = operations.filter((operation) => operation.problem && isPicked(pick, operation));
  const warnings = unserved
    .slice(0, maxWarnings)
    .map(({ name, problem }) => `Left out: "${printable(name)}", because ${problem}.`);
  if (unserved.length > maxWarnings) warnings.push(`${unserved.length - maxWarnings} more operations are left out.`);
  return {
    protocolVersion: catalogVersionPrefix + version,
    capabilitiesJson: '{"tools":{}}',
    serverInfoJson: '{"name":"openapi","version":"1"}',
    instructions: "",
    tools: [...tools],
    prompts: [],
    warnings,
    operations,
    routes: operations.flatMap(({ method, path }) => (method ? `${method} ${path}` : [])).sort(),
  };
}
