// A REST API's settings and its stored document.
import { hash } from "node:crypto";
import type { Transport } from "@teamgate/access";
import { type OpenAPIInput, refusal } from "@teamgate/api";
import type { Operation } from "@teamgate/openapi/compile";
import { checkUrl } from "../../kernel/urls.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";
import type { OpenApiSettings } from "../../platform/database/json-columns.ts";
import { compileDocument } from "../../platform/openapi/compiler.ts";

/** The same as for the definitions of an MCP server. */
export const toolLimits = { maxToolBytes: 1024 * 1024, maxTotalBytes: 32 * 1024 * 1024 };
const listing = { ...toolLimits, maxTools: 0, owned: { header: [], query: [] } };
/** An org file must fit in one request, and stay readable. */
const [maxExportedBytes, maxExportedTotal] = [256 * 1024, 1024 * 1024];

/** Compiles the document that a request has, if any, so that its transaction finds the outcome ready. */
export async function prepareDocument({ openapi }: { openapi?: { document?: string } }): Promise<void> {
  if (openapi?.document) await compileDocument(openapi.document, listing);
}

/** Refuses a text that is no OpenAPI document. */
export async function listOperations(document: string): Promise<readonly Operation[]> {
  const outcome = await compileDocument(document, listing);
  if ("compiled" in outcome) return outcome.compiled.operations;
  throw refusal("invalid_openapi", `The OpenAPI document cannot be used. ${outcome.problem}`);
}

function distinct(list: readonly string[] = []): string[] {
  return [...new Set(list)].sort();
}

/** A server's settings after a request, or a refusal. */
export async function changedOpenApi(
  transport: Transport,
  before: OpenApiSettings | null,
  input: OpenAPIInput | undefined,
): Promise<OpenApiSettings | null> {
  if (transport !== "openapi") {
    if (input) throw refusal("invalid_openapi", "An OpenAPI document goes only with the transport openapi.");
    return null;
  }
  const { document = "", url = "", pick = before?.pick } = input ?? {};
  if (document ? url : !url && !before) {
    throw refusal("invalid_openapi", "The transport openapi needs either a document that is not empty, or its URL.");
  }
  if (document) await listOperations(document);
  return {
    url: url ? checkUrl("openapi.url", url) : document ? "" : (before?.url ?? ""),
    sha256: document ? hash("sha256", document) : url ? "" : (before?.sha256 ?? ""),
    pick: {
      tags: distinct(pick?.tags),
      methods: distinct(pick?.methods.map((method) => method.toUpperCase())),
      patterns: distinct(pick?.patterns),
      except: distinct(pick?.except),
    },
  };
}

/** Stores a new document. With a new URL, the operations that were last found stay listed until it is fetched. */
export async function storeSource(
  sql: Sql,
  serverId: string,
  before: OpenApiSettings | null,
  after: OpenApiSettings | null,
  input: OpenAPIInput | undefined,
): Promise<void> {
  if (!after || after.sha256 === before?.sha256) return;
  const document = input?.document ?? "";
  const operations = document ? await listOperations(document) : [];
  await sql`
    insert into openapi_documents as stored (server_id, document, operations)
    values (${serverId}, ${document}, ${sql.json(operations as never)})
    on conflict (server_id) do update set document = excluded.document,
      operations = case when excluded.document = '' then stored.operations else excluded.operations end`;
}

export async function getDocument(sql: Sql, serverId: string): Promise<string> {
  const [row] = await sql<Columns<"openapi_documents", "document">[]>`
    select document from openapi_documents where server_id = ${serverId}`;
  return row?.document ?? "";
}

/** By server, the documents that are short enough to be written out in an org file. */
export async function shortDocuments(sql: Sql): Promise<Map<string, string>> {
  const rows = await sql<Columns<"openapi_documents", "serverId" | "document">[]>`
    select server_id, document from (
      select server_id, document, sum(octet_length(document)) over (order by octet_length(document), server_id) as total
      from openapi_documents where octet_length(document) between 1 and ${maxExportedBytes}
    ) short where total <= ${maxExportedTotal}`;
  return new Map(rows.map(({ serverId, document }) => [serverId, document]));
}
