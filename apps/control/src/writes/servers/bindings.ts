import { withinLimit } from "@teamgate/access";
import { type MCPServerBinding, type MCPServerService, refusal } from "@teamgate/api";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { Transaction, WriteTransaction } from "../../kernel/transaction.ts";
import { deleteUnreachedCredentials } from "../../model/credential-scopes.ts";
import { loadModel } from "../../model/load-model.ts";
import {
  approvableBinding,
  managedBinding,
  permittedUpdate,
  reopenableBinding,
  requestableSettings,
} from "../../store/bindings/binding-roles.ts";
import {
  type BindingRow,
  bindingMessage,
  deleteBindings,
  getBinding,
  insertBinding,
} from "../../store/bindings/bindings.ts";
import { deleteCredentials } from "../../store/credentials/credentials.ts";
import { isAdmin } from "../../store/roles/roles.ts";
import { decide } from "../../store/servers/approval.ts";

export const bindingWrites: SomeRpcs<
  typeof MCPServerService,
  | "createMCPServerBinding"
  | "updateMCPServerBinding"
  | "approveMCPServerBinding"
  | "rejectMCPServerBinding"
  | "revokeMCPServerBinding"
  | "deleteMCPServerBinding"
> = {
  createMCPServerBinding: write({
    changesAccess: false,
    allow: requestableSettings,
    async run(tx, request, settings) {
      await checkLimit(tx, request);
      return { binding: await insertBinding(tx, request.serverId, request.unitId, settings) };
    },
  }),

  updateMCPServerBinding: write({
    changesAccess: "as recorded",
    allow: permittedUpdate,
    async run(tx, _request, { binding, settings }) {
      await tx.sql`update bindings set ${tx.sql({ ...settings })} where id = ${binding.id}`;
      return recordBinding(tx, binding);
    },
  }),

  approveMCPServerBinding: write({
    changesAccess: "as recorded",
    allow: approvableBinding,
    async run(tx, { note }, binding) {
      await checkLimit(tx, binding);
      const admin = isAdmin(tx);
      // A manager's second approval must not take the place of an admin's.
      if (admin || binding.status !== "approved") {
        await decide(tx, "bindings", binding, "approved", note);
        await tx.sql`
          update bindings set approved_by_admin = ${admin}, closed_by_admin = false,
            ever_approved_by_admin = ever_approved_by_admin or ${admin}
          where id = ${binding.id}`;
      }
      return recordBinding(tx, binding);
    },
  }),

  rejectMCPServerBinding: write({
    changesAccess: "as recorded",
    allow: managedBinding,
    run: (tx, { note }, binding) => close(tx, binding, "rejected", note),
  }),

  revokeMCPServerBinding: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: managedBinding,
    run: (tx, { note }, binding) => close(tx, binding, "revoked", note),
  }),

  deleteMCPServerBinding: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: reopenableBinding,
    async run(tx, _request, { id, serverId }) {
      const { sql } = tx;
      const team = await deleteCredentials(tx, sql`c.binding_id = ${id}`);
      await deleteBindings(tx, sql`b.id = ${id}`);
      return { deletedCredentials: team + (await deleteUnreachedCredentials(tx, serverId)) };
    },
  }),
};

async function checkLimit(
  { sql }: Transaction,
  { serverId, unitId }: { serverId: string; unitId: string },
): Promise<void> {
  const model = await loadModel(sql, { unitIds: [unitId], serverIds: [serverId] });
  const server = model.server(serverId);
  if (!withinLimit(model, server, unitId)) {
    throw refusal(
      "outside_server_limit",
      `The approval of ${server.name} is limited to subtrees that do not hold ${model.unit(unitId).path}. Ask an admin to widen it.`,
    );
  }
}

async function recordBinding(tx: WriteTransaction, before: BindingRow): Promise<{ binding: MCPServerBinding }> {
  const binding = bindingMessage(await getBinding(tx.sql, before.id));
  tx.record(bindingMessage(before), binding);
  return { binding };
}

async function close(
  tx: WriteTransaction,
  binding: BindingRow,
  status: "rejected" | "revoked",
  note: string,
): Promise<{ binding: MCPServerBinding }> {
  // A manager's second decision must not take the place of an admin's.
  if (isAdmin(tx) || !binding.closedByAdmin) {
    await decide(tx, "bindings", binding, status, note);
    await tx.sql`update bindings set closed_by_admin = ${isAdmin(tx)} where id = ${binding.id}`;
  }
  return recordBinding(tx, binding);
}
