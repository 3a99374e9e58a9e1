import { type MCPServer, type MCPServerOperation, MCPServerService } from "@teamgate/api";
import { count } from "@teamgate/wording";
import { Check, FileUp, ListChecks, Minus, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { useList } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";
import { Preview } from "../../parts/impact/preview.tsx";
import { Badge, type Look } from "../../ui/badge.tsx";
import { Action } from "../../ui/dialogs.tsx";
import type { Values } from "../../ui/form.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Untrusted } from "../../ui/text.tsx";
import { DocumentFields, documentOf, PickFields, pickOf } from "./openapi-fields.tsx";

function lookOf({ picked, problem }: MCPServerOperation): Look {
  if (problem) return { label: "Cannot be served", tone: picked ? "warn" : "plain", icon: TriangleAlert };
  return picked ? { label: "Picked", tone: "good", icon: Check } : { label: "Left out", tone: "plain", icon: Minus };
}

/** Those that need attention come first, then those that are tools. */
function rankOf({ picked, problem }: MCPServerOperation): number {
  return picked ? (problem ? 0 : 1) : 2;
}

/** A REST API's operations, with what an admin can do about them. */
export function Operations({ server }: { server: MCPServer }): ReactNode {
  const { id: serverId, name } = server;
  const query = useList(MCPServerService.method.listMCPServerOperations, { serverId }, (page) => page.operations);
  const { isAdmin } = useViewer();
  const all = query.data ?? [];
  const picking = (values: Values) => ({ serverId, openapi: { pick: pickOf(values) } });
  const actions = (
    <>
      <Action
        label="Replace the document"
        icon={FileUp}
        title={`Replace the document of ${name}`}
        submit="Replace"
        about={[server]}
        effect={`What it adds or changes, also a method or a path, ${server.autoAccept ? "is accepted without review" : "waits in Changes"}. What it lacks is removed.`}
        run={async (values) => {
          const openapi = documentOf(values);
          if (!openapi.url && !openapi.document) throw new Error("Give the document's address, its text or a file.");
          await api.servers.updateMCPServer({ serverId, openapi });
          return "Replaced the document";
        }}
      >
        <DocumentFields />
      </Action>
      <Action
        label="Pick operations"
        icon={ListChecks}
        title={`Pick the operations of ${name}`}
        submit="Save"
        wide
        about={[server]}
        effect="An operation that is left out is gone at once. One that was never pinned waits in Changes."
        run={async (values) => {
          await api.servers.updateMCPServer(picking(values));
          return "Saved the pick";
        }}
      >
        <PickFields pick={server.openapi?.pick} tags={all.flatMap(({ tags }) => tags)} />
        <Preview of={(values) => ({ case: "updateServer", value: picking(values) })} />
      </Action>
    </>
  );
  const note =
    query.data &&
    `${all.filter(({ picked }) => picked).length} of ${count(all.length, "operation")} picked, as the document has them now`;
  return (
    <Card title="Operations" note={note} actions={isAdmin && query.data && actions}>
      <Loaded query={query}>
        {(operations) => (
          <Table
            label="Operations"
            rows={operations.toSorted((a, b) => rankOf(a) - rankOf(b))}
            keyOf={(it) => it.name}
            textOf={(it) => [it.name, it.method, it.path, ...it.tags, it.summary, lookOf(it).label].join(" ")}
            columns={{
              tool: (it) => (
                <div className="lines">
                  <Untrusted mono>{it.name}</Untrusted>
                  <small className="aside">
                    <Untrusted>{it.summary}</Untrusted>
                  </small>
                </div>
              ),
              request: ({ method, path }) => <Untrusted mono>{`${method} ${path}`}</Untrusted>,
              tags: ({ tags }) => <Untrusted>{tags.join(", ")}</Untrusted>,
              state: (it) => (
                <div className="lines">
                  <Badge quiet look={lookOf(it)} />
                  {it.problem && (
                    <small className="aside">
                      <Untrusted>{`Because ${it.problem}.`}</Untrusted>
                    </small>
                  )}
                </div>
              ),
            }}
            empty={
              <Empty icon={ListChecks} title="No operations are known">
                The document is fetched once the server is approved, and has a credential if it needs one.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
