import { checkOrgFile } from "./check.ts";
import { describeProblem, OrgFileError, type Path } from "./problems.ts";
import type { OrgFile } from "./schema.ts";
import { readYaml } from "./yaml.ts";

/** Enough for the export of an org with 100,000 agents and as many guardrails. */
export const maxJsonBytes = 24 * 1024 * 1024;
export const maxFileBytes = 48 * 1024 * 1024;

/** An org file that has passed the check of its form. */
export interface ReadFile {
  readonly content: OrgFile;
  /** The content as JSON, as a request carries it. */
  readonly json: string;
  /** A message about a place in the file, led by the file's name and the line. */
  remark(path: Path, message: string): string;
}

/** Parses and checks an org file. Throws an `OrgFileError`. */
export function readOrgFile(fileName: string, text: string): ReadFile {
  const refuse = (message: string): Error => new OrgFileError(fileName, [{ line: 1, column: 1, message }]);
  const { value, positionOf } = readYaml(fileName, text);
  if (value === null) throw refuse("The file is empty. Start from `teamgate export`.");
  const checked = checkOrgFile(value);
  if ("faults" in checked) {
    throw new OrgFileError(
      fileName,
      checked.faults.map(({ path, message }) => ({ ...positionOf(path), message })),
    );
  }
  const json = JSON.stringify(checked.content);
  if (new TextEncoder().encode(json).length > maxJsonBytes) {
    throw refuse(`As JSON the file is larger than ${maxJsonBytes} bytes. Split it, and apply each part.`);
  }
  return {
    content: checked.content,
    json,
    remark: (path, message) => describeProblem(fileName, { ...positionOf(path), message }),
  };
}
