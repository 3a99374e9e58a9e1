import { create } from "@bufbuild/protobuf";
import { type MemberToken, MemberTokenSchema } from "@teamgate/api";
import type { Secret } from "@teamgate/secret";
import type { Sql } from "../database/database.ts";
import { issueToken, type TokenRow, tokenFields } from "./tokens.ts";

export interface MemberTokenRow extends TokenRow {
  readonly memberId: string;
}

export function memberTokenMessage(row: MemberTokenRow): MemberToken {
  return create(MemberTokenSchema, { ...tokenFields(row), memberId: row.memberId });
}

export async function issueMemberToken(
  sql: Sql,
  memberId: string,
  name: string,
  expiresAt: Date | null,
): Promise<{ memberToken: MemberToken; token: Secret }> {
  const { row, token } = await issueToken<MemberTokenRow>(sql, "member", { memberId, name, expiresAt });
  return { memberToken: memberTokenMessage(row), token };
}
