import { type FileHandle, open, rm } from "node:fs/promises";
import { messageOf, systemCode } from "./errors.ts";

/** Makes a file of mode 0600 and then has it filled, so a bad path is found before any work. A failure leaves no file. */
export async function fillNewFile<Result>(
  file: string,
  fill: (handle: FileHandle) => Promise<Result>,
): Promise<Result> {
  const handle = await open(file, "wx", 0o600).catch((error: unknown) => {
    const problem = systemCode(error) === "EEXIST" ? "it already exists. Name a new file" : messageOf(error);
    throw new Error(`Cannot save to ${file}: ${problem}. Nothing was changed.`);
  });
  try {
    const result = await fill(handle);
    await handle.sync();
    return result;
  } catch (error) {
    await rm(file);
    throw error;
  } finally {
    await handle.close();
  }
}
