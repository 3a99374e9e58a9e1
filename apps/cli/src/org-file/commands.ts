import { writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { ChangeAction, type OrgPlan, reasonOf } from "@teamgate/api";
import type { ReadFile } from "@teamgate/org-file";
import { count, failedAssertions, placedMessage } from "@teamgate/wording";
import { command, destructiveCommand } from "../command/definition.ts";
import { many, optional, required, toggle, withDefault, withVariables } from "../command/parameters.ts";
import { baseUrl, integer, path, plainType, word } from "../command/values.ts";
import type { Session } from "../session/session.ts";
import { systemCode, UsageError } from "../terminal/errors.ts";
import { readText } from "../terminal/input.ts";
import { present } from "../terminal/output.ts";
import { shellWord } from "../terminal/printable.ts";
import { planMarkdown, printPlan } from "./plan-text.ts";
import type { Permit } from "./secrets.ts";

const exitCodes = { widens: 3, assertionFailed: 4 };

const args = { file: required(word("file"), "The org file, or - for stdin") };
const proposalFlags = {
  prune: toggle("Delete what the file's sections leave out"),
  rotate: many(word("name"), "Store the secret of this variable or file again"),
};
const planDigest = plainType("digest", "a plan's digest, as teamgate plan prints it", (text) =>
  /^[0-9a-f]{32}$/.test(text) ? text : undefined,
);

const permit = plainType("name=url", "a secret's variable or file, then = and a URL", (text): Permit | undefined => {
  const [, name, url] = /^([\w./-]*\*|[\w./-]+)=(.*)$/.exec(text) ?? [];
  return name && url ? { name, url: baseUrl.parse(url) } : undefined;
});

async function readFile(session: Session, name: string): Promise<ReadFile> {
  const { maxFileBytes, readOrgFile } = await import("@teamgate/org-file");
  const source = name === "-" ? "stdin" : name;
  const { withDocuments } = await import("./documents.ts");
  const file = readOrgFile(source, await readText(session.io, name, source, maxFileBytes));
  return withDocuments(session, file, dirname(name));
}

/** Adds the line number to a refusal that is about a place in the file. */
async function withLines<Reply extends { plan?: OrgPlan }>(file: ReadFile, call: Promise<Reply>): Promise<Reply> {
  return call.catch((error: unknown) => {
    const problem = placedMessage(error);
    throw problem ? new Error(file.remark(problem.path, `${problem.message} (${reasonOf(error)})`)) : error;
  });
}

/** Reports on the file's assertions, and returns whether all of them hold. */
function checkAssertions(session: Session, file: ReadFile, plan: OrgPlan): boolean {
  const failed = new Set(failedAssertions(plan));
  for (const [index, assertion] of plan.assertions.entries()) {
    if (!failed.has(assertion)) continue;
    const listed = file.content.assertions?.length ?? 0;
    const at = index < listed ? ["assertions", index] : ["assert_no_exposure", index - listed];
    session.out.note(file.remark(at, `This does not hold: ${assertion.title}`));
    session.exitCode = exitCodes.assertionFailed;
  }
  return failed.size === 0;
}

export const exportOrg = command({
  summary: "Describe the org in YAML, for plan and apply",
  details: "Secrets appear only as references to variables or files. A manager gets what they may read.",
  args: { file: optional(word("file"), "A file that does not exist yet", "stdout") },
  async run({ file }, { api, out }) {
    const { maxFileBytes, maxJsonBytes, writeOrgFile } = await import("@teamgate/org-file");
    const { orgJson, schemaUrl } = await api.orgFile.getOrgFile({});
    const content = JSON.parse(orgJson);
    const text =
      out.format === "json" ? `${JSON.stringify(content, undefined, 2)}\n` : writeOrgFile(content, schemaUrl);
    if (Buffer.byteLength(text) > maxFileBytes || Buffer.byteLength(orgJson) > maxJsonBytes) {
      out.note("This is too large to plan as one file. Split it, and apply each part without --prune.");
    }
    if (file === undefined || file === "-") return out.text(text.trimEnd());
    await writeFile(file, text, { flag: "wx" }).catch((error: unknown) => {
      const code = systemCode(error);
      if (code !== "EEXIST") throw new Error(`Cannot write ${file} (${code}). Check the path and its permissions.`);
      throw new Error(`${file} exists, and its comments and assertions would be lost. Name another file.`);
    });
    out.note(`Wrote ${file}. Edit it, and then run: teamgate plan ${shellWord(file)}`);
  },
});

export const plan = command({
  summary: "Show what an org file would change, and who would gain or lose which tools",
  details: `It changes nothing and reads no secret, and an auditor's token is enough. It exits with ${exitCodes.widens} if the file widens access, and with ${exitCodes.assertionFailed} if one of its assertions does not hold.`,
  args,
  flags: {
    ...proposalFlags,
    markdown: toggle("Print Markdown, for a pull request"),
    days: withDefault(integer(0, 366), "How many days of recorded calls to decide again", "7"),
    limit: withDefault(integer(1, 2000), "The most changes in access to list", "100"),
  },
  async run({ file: name, prune, rotate, markdown, days, limit }, session) {
    const { api, out } = session;
    if (markdown && out.format === "json") throw new UsageError("Give only one of --markdown, --json.");
    const file = await readFile(session, name);
    const proposal = { orgJson: file.json, prune, rotate };
    const reply = await withLines(file, api.orgFile.planOrgFile({ proposal, impact: { days, limit } }));
    const planned = present(reply.plan);
    if (markdown) out.text(planMarkdown(planned));
    else if (out.format === "json") out.reply(reply);
    else await printPlan(out, planned);
    if (!checkAssertions(session, file, planned)) return;
    if (present(planned.impact).widens) session.exitCode = exitCodes.widens;
    if (planned.changes.length === 0) return;
    const options = [...(prune ? ["--prune"] : []), ...rotate.flatMap((it) => ["--rotate", it])];
    const words = [name, ...options, "--plan", planned.digest].map(shellWord);
    out.note(`To apply exactly this: teamgate apply ${words.join(" ")}`);
  },
});

export const apply = destructiveCommand({
  summary: "Bring the org to what an org file says, in one transaction",
  details: `It shows the plan and asks. Each change needs the role that its own command needs. It exits with ${exitCodes.assertionFailed} if an assertion does not hold.`,
  args,
  flags: {
    plan: optional(planDigest, "Refuse unless the plan is still this one, and do not ask"),
    ...proposalFlags,
    ...withVariables({
      secretsDir: optional(path("dir"), "Where the files are that the org file names as secrets"),
      sendSecretsTo: many(
        permit,
        "A secret's variable or file, which may end in *, and a URL at or below which it may be sent. Needed unless you are asked",
      ),
    }),
  },
  async run({ file: name, plan: reviewed, prune, rotate, secretsDir, sendSecretsTo }, session) {
    const { api, out, io } = session;
    const { checkDestinations, resolveSecrets } = await import("./secrets.ts");
    const file = await readFile(session, name);
    const proposal = { orgJson: file.json, prune, rotate };
    const first = await withLines(file, api.orgFile.planOrgFile({ proposal }));
    const planned = present(first.plan);
    if (reviewed !== undefined && reviewed !== planned.digest) {
      throw new Error(
        "The org, its tools, the file or the options have changed since that plan. Nothing was applied. Plan again. (stale_plan)",
      );
    }
    const json = out.format === "json";
    if (!json) await printPlan(out, planned);
    if (!checkAssertions(session, file, planned) || planned.changes.length === 0) {
      if (json) out.reply(first);
      return;
    }
    const seenByPerson = session.attended && reviewed === undefined;
    if (sendSecretsTo.length > 0 || !seenByPerson) checkDestinations(file, planned.secrets, sendSecretsTo);
    const secrets = await resolveSecrets(io, file, planned.secrets, secretsDir);
    const changes = count(planned.changes.length, "change");
    if (reviewed === undefined) await session.confirm(`This makes ${changes}.`);
    const reply = await withLines(file, api.orgFile.applyOrgFile({ proposal, planDigest: planned.digest, secrets }));
    out.done(reply, `Applied ${changes}.`);
    if (planned.changes.some(({ kind, action }) => kind === "agent" && action === ChangeAction.CREATE)) {
      out.note("A new agent has no key yet. Give it one with: teamgate agent key create AGENT");
    }
  },
});
