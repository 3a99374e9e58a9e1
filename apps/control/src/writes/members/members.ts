import { type MemberService, refusal, type UnitRole } from "@teamgate/api";
import type { MemberRow } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { personalMark } from "../../store/agents/agents.ts";
import {
  administeredMember,
  getMember,
  insertMember,
  memberKinds,
  memberMessage,
  orgRoles,
  recordMember,
  unitRoles,
} from "../../store/members/members.ts";
import { removePerson, syncPeople } from "../../store/people/people.ts";
import { admins, operators } from "../../store/roles/roles.ts";
import { getUnit, getUnits } from "../../store/units/units.ts";

export const memberWrites: SomeRpcs<
  typeof MemberService,
  "createMember" | "updateMember" | "deleteMember" | "setMemberUnitRole" | "removeMemberFromUnit"
> = {
  createMember: write({
    changesAccess: false,
    allow: admins,
    async run(tx, request) {
      const unitIds = request.units.map(({ unitId }) => unitId);
      if (new Set(unitIds).size < unitIds.length) throw refusal("invalid_request", "units: name each unit once.");
      await getUnits(tx.sql, unitIds);
      const { id } = await insertMember(tx.sql, {
        name: request.name,
        kind: memberKinds.name(request.kind) ?? "person",
        orgRole: orgRoles.name(request.orgRole) ?? "none",
        operator: false,
      });
      for (const { unitId, role } of request.units) await setUnitRole(tx, id, unitId, role);
      return recordMember(tx, id, undefined);
    },
  }),

  // It changes access, since the name is in the personal agent's delegated identities.
  updateMember: write({
    changesAccess: "as recorded",
    allow(tx, request) {
      if (request.operator !== undefined) operators(tx);
      return administeredMember(tx, request);
    },
    async run(tx, request, member) {
      if (request.permanent && !request.orgRole) throw refusal("invalid_request", "permanent: give org_role with it.");
      const orgRole = orgRoles.name(request.orgRole) ?? member.orgRole;
      const operator = request.operator ?? member.operator;
      await keepLastOnes(tx, member, { orgRole, operator });
      if (operator && orgRole !== "admin") {
        throw refusal("operator_not_admin", "An operator must be an admin. Change both together.");
      }
      const changes = { name: request.name ?? member.name, orgRole, operator };
      await tx.sql`update members set ${tx.sql(changes)} where id = ${member.id}`;
      await tx.sql`update agents set name = ${personalMark + changes.name} where member_id = ${member.id}`;
      if (member.operator && !operator) await syncPeople(tx.sql, [member.id]);
      if (request.orgRole) await setOwnRole(tx, member, orgRole, request.permanent);
      return recordMember(tx, member.id, member);
    },
  }),

  deleteMember: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: administeredMember,
    async run(tx, _request, member) {
      await keepLastOnes(tx, member, { orgRole: "none", operator: false });
      await removePerson(tx, member);
      await tx.sql`delete from members where id = ${member.id}`;
      tx.record(memberMessage(member), undefined);
      return {};
    },
  }),

  setMemberUnitRole: write({
    changesAccess: "as recorded",
    allow: administeredMember,
    async run(tx, { unitId, role }, member) {
      await getUnit(tx.sql, unitId);
      await setUnitRole(tx, member.id, unitId, role);
      return recordMember(tx, member.id, member);
    },
  }),

  removeMemberFromUnit: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: administeredMember,
    async run(tx, { unitId }, member) {
      await getUnit(tx.sql, unitId);
      await tx.sql`delete from member_units where member_id = ${member.id} and unit_id = ${unitId}`;
      await syncPeople(tx.sql, [member.id]);
      if ((await getMember(tx.sql, member.id)).units.some((unit) => unit.unitId === unitId)) throw givenByGroup(member);
      return recordMember(tx, member.id, member);
    },
  }),
};

async function setUnitRole({ sql }: Transaction, memberId: string, unitId: string, role: UnitRole): Promise<void> {
  await sql`
    insert into member_units ${sql({ memberId, unitId, role: unitRoles.requiredName(role) })}
    on conflict (member_id, unit_id) do update set role = excluded.role, from_provider = false`;
  await syncPeople(sql, [memberId]);
}

/** Clients send back the role that they read, which a group may have given. So only another one counts as a choice. */
async function setOwnRole(
  { sql }: Transaction,
  member: MemberRow,
  orgRole: MemberRow["orgRole"],
  permanent: boolean,
): Promise<void> {
  const holds = async (): Promise<boolean> => (await getMember(sql, member.id)).orgRole === orgRole;
  if (!permanent && orgRole === member.orgRole && (await holds())) return;
  await sql`update member_accounts set own_role = ${orgRole} where member_id = ${member.id}`;
  await syncPeople(sql, [member.id]);
  if (!permanent && !(await holds())) throw givenByGroup(member);
}

function givenByGroup({ name }: MemberRow): Error {
  return refusal(
    "provider_decides",
    `${name} has that role through a group of the identity provider. Take them out of the group there, or delete its mapping.`,
  );
}

async function keepLastOnes(
  { sql }: Transaction,
  member: MemberRow,
  after: Pick<MemberRow, "orgRole" | "operator">,
): Promise<void> {
  const others = await sql<Columns<"members", "operator">[]>`
    select distinct operator from members where org_role = 'admin' and id <> ${member.id}`;
  if (after.orgRole !== "admin" && others.length === 0) {
    throw refusal("last_admin", "This is the org's last admin. Make another member an admin first.");
  }
  if (member.operator && !after.operator && !others.some(({ operator }) => operator)) {
    throw refusal("last_operator", "This is the instance's last operator. Make another admin an operator first.");
  }
}
