import type { ConnectError } from "@connectrpc/connect";
import { type ErrorReason, OrgFileProblemSchema, refusal } from "@teamgate/api";
import { checkOrgFile, describePath, type OrgFile, type Path } from "@teamgate/org-file";

function placed(reason: ErrorReason, path: Path, message: string): ConnectError {
  const error = refusal(reason, message);
  error.details.push({ desc: OrgFileProblemSchema, value: { path: path.map(String), message } });
  return error;
}

/** A refusal that a client can trace to a line of the file. */
export function problem(path: Path, message: string, reason: ErrorReason = "invalid_org_file"): ConnectError {
  return placed(reason, path, `${describePath(path)}: ${message}`);
}

export function parseOrgJson(json: string): OrgFile {
  let value: unknown;
  try {
    // The schema's maps would drop this key without a word, and then its thing would be pruned.
    // Looking at every key is several times slower, and only these can spell it.
    value = JSON.parse(
      json,
      /__proto__|\\u00[5-7]/.test(json) ? (key, it) => (key === "__proto__" ? fail() : it) : undefined,
    );
  } catch {
    // The parser's message quotes the text.
    throw refusal("invalid_org_file", "org_json must be an org file as JSON, with no key called __proto__.");
  }
  const checked = checkOrgFile(value);
  if ("content" in checked) return checked.content;
  const [{ path, message }] = checked.faults as [(typeof checked.faults)[number]];
  throw placed("invalid_org_file", path, message);
}

function fail(): never {
  throw new Error("unacceptable key");
}
