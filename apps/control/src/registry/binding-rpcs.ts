import { withinLimit } from "@teamgate/access";
import { type MCPServerBinding, type MCPServerService, refusal } from "@teamgate/api";
import { deleteCredentials } from "../credentials/credentials.ts";
import { deleteUnreachedCredentials } from "../credentials/scopes.ts";
import { all } from "../database/database.ts";
import { loadModel } from "../entitlements/load-model.ts";
import { anyMember, isAdmin, readableUnits } from "../members/roles.ts";
import { getUnit } from "../org/units.ts";
import { statuses } from "../rpc/convert.ts";
import { read, type SomeRpcs, write } from "../rpc/declare.ts";
import { listPage } from "../rpc/paging.ts";
import type { Call, WriteCall } from "../rpc/session.ts";
import { decide } from "./approval.ts";
import {
  approvableBinding,
  managedBinding,
  permittedUpdate,
  readableBinding,
  reopenableBinding,
  requestableSettings,
} from "./binding-roles.ts";
import {
  type BindingRow,
  bindingMessage,
  deleteBindings,
  getBinding,
  insertBinding,
  selectBindings,
} from "./bindings.ts";
import { getServer } from "./servers.ts";

export const bindingRpcs: SomeRpcs<
  typeof MCPServerService,
  | `${"create" | "get" | "update" | "approve" | "reject" | "revoke" | "delete"}MCPServerBinding`
  | "listMCPServerBindings"
> = {
  createMCPServerBinding: write({
    changesAccess: false,
    allow: requestableSettings,
    async run(call, request, settings) {
      await checkLimit(call, request);
      return { binding: await insertBinding(call, request.serverId, request.unitId, settings) };
    },
  }),

  getMCPServerBinding: read({
    allow: readableBinding,
    run: (_call, _request, binding) => ({ binding: bindingMessage(binding) }),
  }),

  listMCPServerBindings: read({
    allow: anyMember,
    async run(call, request) {
      const { sql } = call;
      const server = request.serverId ? await getServer(sql, request.serverId) : undefined;
      const unit = request.unitId ? await getUnit(sql, request.unitId) : undefined;
      const status = statuses.name(request.status);
      const readable = readableUnits(call);
      const filter = all(
        sql,
        readable && sql`b.unit_id in (${readable})`,
        server && sql`b.server_id = ${server.id}`,
        unit && sql`b.unit_id = ${unit.id}`,
        status && sql`b.status = ${status}`,
      );
      const page = await listPage<BindingRow>(sql, request, "createdAt", sql`${selectBindings(sql)} where ${filter}`);
      return { bindings: page.rows.map(bindingMessage), nextPageToken: page.nextPageToken };
    },
  }),

  updateMCPServerBinding: write({
    changesAccess: "as recorded",
    allow: permittedUpdate,
    async run(call, _request, { binding, settings }) {
      await call.sql`update bindings set ${call.sql({ ...settings })} where id = ${binding.id}`;
      return recordBinding(call, binding);
    },
  }),

  approveMCPServerBinding: write({
    changesAccess: "as recorded",
    allow: approvableBinding,
    async run(call, { note }, binding) {
      await checkLimit(call, binding);
      const admin = isAdmin(call);
      // A manager's second approval must not take the place of an admin's.
      if (admin || binding.status !== "approved") {
        await decide(call, "bindings", binding, "approved", note);
        await call.sql`
          update bindings set approved_by_admin = ${admin}, closed_by_admin = false,
            ever_approved_by_admin = ever_approved_by_admin or ${admin}
          where id = ${binding.id}`;
      }
      return recordBinding(call, binding);
    },
  }),

  rejectMCPServerBinding: write({
    changesAccess: "as recorded",
    allow: managedBinding,
    run: (call, { note }, binding) => close(call, binding, "rejected", note),
  }),

  revokeMCPServerBinding: write({
    changesAccess: "as recorded",
    allow: managedBinding,
    run: (call, { note }, binding) => close(call, binding, "revoked", note),
  }),

  deleteMCPServerBinding: write({
    changesAccess: "as recorded",
    allow: reopenableBinding,
    async run(call, _request, { id, serverId }) {
      const { sql } = call;
      const team = await deleteCredentials(call, sql`c.binding_id = ${id}`);
      await deleteBindings(call, sql`b.id = ${id}`);
      return { deletedCredentials: team + (await deleteUnreachedCredentials(call, serverId)) };
    },
  }),
};

async function checkLimit({ sql }: Call, { serverId, unitId }: { serverId: string; unitId: string }): Promise<void> {
  const model = await loadModel(sql, { unitIds: [unitId], serverIds: [serverId] });
  const server = model.server(serverId);
  if (!withinLimit(model, server, unitId)) {
    throw refusal(
      "outside_server_limit",
      `The approval of ${server.name} is limited to subtrees that do not hold ${model.unit(unitId).path}. Ask an admin to widen it.`,
    );
  }
}

async function recordBinding(call: WriteCall, before: BindingRow): Promise<{ binding: MCPServerBinding }> {
  const binding = bindingMessage(await getBinding(call.sql, before.id));
  call.record(bindingMessage(before), binding);
  return { binding };
}

async function close(
  call: WriteCall,
  binding: BindingRow,
  status: "rejected" | "revoked",
  note: string,
): Promise<{ binding: MCPServerBinding }> {
  // A manager's second decision must not take the place of an admin's.
  if (isAdmin(call) || !binding.closedByAdmin) {
    await decide(call, "bindings", binding, status, note);
    await call.sql`update bindings set closed_by_admin = ${isAdmin(call)} where id = ${binding.id}`;
  }
  return recordBinding(call, binding);
}
