import type { Severity } from "@teamgate/api";
import type { Database, Fragment, Sql } from "../../platform/database/database.ts";
import type { Vault } from "../../platform/vault/vault.ts";

/** What checks can use besides their transaction. */
export interface DoctorDeps {
  readonly database: Database;
  readonly vault: Vault;
}

export interface Finding {
  readonly kind: string;
  readonly severity: Severity;
  readonly subjectId: string;
  readonly message: string;
  readonly remedy: string;
  readonly details?: string[];
}

/** Looks at some of an org's things, a batch at a time, and finds at most one fault with each. */
export interface Check<Subject extends { id: string } = { id: string }> {
  subjects(sql: Sql): Fragment;
  /** A column of ids by which the subjects come before their own, so that a batch has those that share their facts. */
  readonly groupedBy?: string;
  examine(sql: Sql, subjects: Subject[], deps: DoctorDeps): Finding[] | Promise<Finding[]>;
}
