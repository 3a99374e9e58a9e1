import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const finder = fileURLToPath(new URL("../../../scripts/find-program", import.meta.url));

/** The path of a program that tests need. It is looked up by the script that `./dev` uses, so the two always agree. */
export function findProgram(name: string): string {
  try {
    return execFileSync(finder, [name], { encoding: "utf8" }).trim();
  } catch (cause) {
    throw new Error(`${name} is not installed. Run ./dev test, which installs what the tests need.`, { cause });
  }
}
