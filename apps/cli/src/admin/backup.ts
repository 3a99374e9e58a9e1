import type { BackupSummary } from "@teamgate/control";
import { dataDirFlag, hostCommand, jsonFlag } from "../command/definition.ts";
import { required, toggle } from "../command/parameters.ts";
import { path } from "../command/values.ts";
import { databaseFlag, rootKeyFlag } from "../serve/flags.ts";
import { rootKeysFrom } from "../serve/parts.ts";
import type { Output } from "../terminal/output.ts";

const flags = { ...jsonFlag, ...dataDirFlag, ...databaseFlag };

function report(out: Output, verb: string, summary: BackupSummary): void {
  const { rows, tables, createdAt } = summary;
  if (out.format === "json") out.json(summary);
  else out.line(`${verb} ${rows} rows of ${tables} tables, as of ${createdAt}.`);
}

export const backup = hostCommand({
  summary: "Write one snapshot of the database to a file",
  details: "The gateway may be running. The file holds no root key, so keep a copy of that apart from it.",
  args: { file: required(path("file"), "A file that does not exist yet") },
  flags,
  async run({ file, databaseUrl }, { dataDir, out, progress }) {
    const { backUp } = await import("@teamgate/control");
    const summary = await progress.during("Backing up", () => backUp({ file, dataDir, databaseUrl }));
    report(out, "Backed up", summary);
    out.note(`To restore it you need the root key ${summary.rootKeys.join(" and ")}, which is not in the file.`);
  },
});

export const restore = hostCommand({
  summary: "Fill an empty database from a backup",
  details: "With --database-url, this also moves an embedded database to Postgres.",
  args: { file: required(path("file"), "A file that teamgate backup wrote") },
  flags: { check: toggle("Only check the file and the root key"), ...flags, ...rootKeyFlag },
  async run({ file, databaseUrl, rootKeyFile, check: checkOnly }, { dataDir, io, out, progress }) {
    const rootKeys = rootKeysFrom(io.env, rootKeyFile);
    const control = await import("@teamgate/control");
    const summary = await progress.during(checkOnly ? "Checking" : "Restoring", () =>
      control.restore({ file, dataDir, databaseUrl, rootKeyFile, rootKeys, checkOnly }),
    );
    report(out, checkOnly ? "The file is whole and the root key fits. It holds" : "Restored", summary);
    if (checkOnly) return;
    out.note(
      "Start Teamgate with the same root key. Tokens and keys are as they were then: revoke again any that you revoked since.",
    );
  },
});
