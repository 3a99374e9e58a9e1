import { createPublicKey, type KeyObject } from "node:crypto";
import { open, rm } from "node:fs/promises";
import { type ListAuditLinesResponse, pages } from "@teamgate/api";
import { BrokenExportError, readStatement, type Statement, type Verified, verifyExport } from "@teamgate/audit";
import { count } from "@teamgate/wording";
import { command, hostCommand } from "../command/definition.ts";
import { optional, required, toggle } from "../command/parameters.ts";
import { integer, path, word } from "../command/values.ts";
import type { Session } from "../session/session.ts";
import { systemCode } from "../terminal/errors.ts";
import { readBytes, readText } from "../terminal/input.ts";
import type { Io } from "../terminal/io.ts";
import type { Output } from "../terminal/output.ts";

const maxKeyBytes = 64 * 1024;
// Below the control plane's limit on a request.
const maxArgumentsBytes = 4_000_000;

async function* exportText({ api, out, progress }: Session, after: number): AsyncGenerator<string> {
  const { firstLine, afterSequence, throughSequence } = await api.audit.getAuditExport({
    afterSequence: BigInt(after),
  });
  yield `${firstLine}\n`;
  const request = { afterSequence, throughSequence, pageSize: 1000 };
  const records = count(Number(throughSequence - afterSequence), "record");
  let done = 0;
  const nextPage = (pageToken: string): Promise<ListAuditLinesResponse> =>
    progress.during(`Exporting ${records}: ${done} lines so far`, () =>
      api.audit.listAuditLines({ ...request, pageToken }),
    );
  for await (const { lines } of pages(nextPage)) {
    done += lines.length;
    yield lines.join("");
  }
  out.note(`Exported ${records}. To go on from here next time, add --after ${throughSequence}`);
}

async function save(file: string, text: AsyncIterable<string>): Promise<void> {
  const handle = await open(file, "wx", 0o600).catch((error: Error) => {
    throw new Error(systemCode(error) === "EEXIST" ? `${file} exists. Choose a new name.` : error.message);
  });
  try {
    await handle.writeFile(text);
    await handle.sync();
  } catch (error) {
    await rm(file);
    throw error;
  } finally {
    await handle.close();
  }
}

export const exportLog = command({
  summary: "Print the org's whole chain of calls and changes as signed JSON Lines",
  details:
    "An export has no filters, since a gap would not verify. For a selection, use `audit calls` or `audit changes`.",
  flags: {
    after: optional(
      integer(0, Number.MAX_SAFE_INTEGER),
      "Only the records after this one, where an earlier export ended",
    ),
    output: optional(path("file"), "A new file to write", "stdout"),
  },
  async run({ after = 0, output }, session) {
    if (output) return save(output, exportText(session, after));
    for await (const text of exportText(session, after)) if (!(await session.out.write(text))) return;
  },
});

export const key = command({
  summary: "Print the public key that verifies exports",
  async run(_, { api, out }) {
    const reply = await api.audit.getAuditKey({});
    if (out.format === "json") out.done(reply, "");
    else out.text(reply.publicKey.trimEnd());
  },
});

async function readKey(io: Io, file: string): Promise<KeyObject> {
  const text = await readText(io, file, file, maxKeyBytes);
  try {
    const publicKey = createPublicKey(
      text
        .trim()
        .split(/\s*[\r\n]\s*/)
        .join("\n"),
    );
    if (publicKey.asymmetricKeyType === "ed25519") return publicKey;
  } catch {
    // Refused below, like a key of another kind.
  }
  throw new Error(`${file} is not an audit key. Give all that \`teamgate audit key\` prints.`);
}

async function readEarlier(io: Io, file: string, publicKey: KeyObject): Promise<Statement> {
  let statement: Statement | undefined;
  // A signed line is far shorter than a file's first chunk.
  for await (const chunk of readBytes(io, file, file)) {
    statement = readStatement(publicKey, chunk.toString().trim().split(/\s*\n/, 1).join());
    break;
  }
  if (statement) return statement;
  throw new Error(`${file} does not start with a line that this key signed. Give an export, or a checkpoint's line.`);
}

async function* counted(chunks: AsyncIterable<Buffer>, relabel: (label: string) => void): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    relabel(`Verifying: ${Math.floor(bytes / 1e6)} MB so far`);
    yield chunk;
  }
}

function report(out: Output, verified: Verified): void {
  const { orgId, exportedAt, records, checkpoints, after, through, retainedAt } = verified;
  const held = `${count(records, "record")} and ${count(checkpoints, "checkpoint")}`;
  out.line(`Intact: ${held} of org ${orgId}, up to record ${through.sequence}, exported at ${exportedAt}.`);
  if (retainedAt) out.line(`Retention deleted the records up to ${after.sequence}, at ${retainedAt}.`);
  else if (after.sequence > 0) out.line(`It was asked to start after record ${after.sequence}.`);
}

export const verify = hostCommand({
  summary: "Check an export, offline, and name the first line that was edited, removed, inserted or moved",
  args: { file: required(word("file"), "An export, or - for stdin") },
  flags: {
    key: required(path("file"), "A file with what `teamgate audit key` prints"),
    earlier: optional(path("file"), "An earlier export, or a checkpoint's line, that this one must agree with"),
    json: toggle("Print JSON"),
  },
  async run({ file, key, earlier }, session) {
    const { io, out } = session;
    const publicKey = await readKey(io, key);
    const statement = earlier === undefined ? undefined : await readEarlier(io, earlier, publicKey);
    try {
      const verified = await session.progress.during("Verifying", (relabel) =>
        verifyExport(counted(readBytes(io, file, file === "-" ? "stdin" : file), relabel), publicKey, statement),
      );
      if (out.format === "json") out.json({ intact: true, ...verified });
      else report(out, verified);
      if (!verified.signedLate) return;
      const hours = count(Math.round(verified.signedLate.waitedMs / 3_600_000), "hour");
      out.note(
        `warning: The record on line ${verified.signedLate.line} was first signed ${hours} after it was made. Unless an edge or the control plane was down that long, checkpoints were deleted. Check with --earlier.`,
      );
    } catch (error) {
      if (!(error instanceof BrokenExportError) || out.format !== "json") throw error;
      out.json({ intact: false, line: error.line, problem: error.message });
      session.exitCode = 1;
    }
  },
});

export const digest = command({
  summary: "Print the digest that a call with these arguments has in your org",
  details: "The JSON must be spelt as the agent sent it, spaces and order of keys included. Each use is recorded.",
  args: { file: required(word("file"), "A file with the arguments' JSON, or - for stdin") },
  async run({ file }, { api, io, out }) {
    const json = await readText(io, file, file === "-" ? "stdin" : "the file named", maxArgumentsBytes);
    const reply = await api.audit.digestArguments({ arguments: Buffer.from(json.trim()) });
    out.done(reply, reply.digest);
  },
});
