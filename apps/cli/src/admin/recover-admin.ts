import { dataDirFlag, hostCommand, jsonFlag } from "../command/definition.ts";
import { optional } from "../command/parameters.ts";
import { word } from "../command/values.ts";
import { databaseFlag } from "../serve/flags.ts";
import { createLogger } from "../serve/lifecycle.ts";

export const recoverAdmin = hostCommand({
  summary: "Write a new admin token, with access to the host in place of a token",
  details: "With the embedded database, stop the gateway first.",
  flags: {
    org: optional(word("org"), "The org's name or id", "the operator's"),
    member: optional(word("name"), "The admin who gets the token", "an operator, else the oldest admin"),
    ...jsonFlag,
    ...dataDirFlag,
    ...databaseFlag,
  },
  async run({ org: orgId, member: memberName, databaseUrl }, { dataDir, out }) {
    const control = await import("@teamgate/control");
    const logger = await createLogger("warn");
    const recovered = await control.recoverAdmin({ dataDir, databaseUrl, orgId, memberName, logger });
    if (out.format === "json") out.json(recovered);
    else out.line(`A new token for ${recovered.memberName} of ${recovered.orgName} is in ${recovered.tokenFile}`);
    out.note("If the old token may be in other hands, revoke it: teamgate token list, then teamgate token revoke ID");
  },
});
