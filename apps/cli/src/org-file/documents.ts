import { hash } from "node:crypto";
import { realpath, stat } from "node:fs/promises";
import { resolve, sep } from "node:path";
import { maxFileBytes, maxJsonBytes, type ReadFile } from "@teamgate/org-file";
import { all, type Session } from "../session/session.ts";
import { messageOf } from "../terminal/errors.ts";
import { readText } from "../terminal/input.ts";

/** An org file may come from anyone's pull request, so it can name nothing outside its own folder. */
async function readBelow({ io }: Session, folder: string, file: string): Promise<string> {
  const [root, path] = await Promise.all([realpath(folder), realpath(resolve(folder, file))]).catch(() => {
    throw new Error("There is no such file that can be read. Its path starts at the org file's folder.");
  });
  if (!path.startsWith(root + sep) || !(await stat(path)).isFile()) {
    throw new Error("This must be a plain file at or below the org file's folder. A link may not lead out of it.");
  }
  return readText(io, path, "the document", maxFileBytes);
}

/** The file with the OpenAPI documents that it names. One that its server has already is sent as its digest. */
export async function withDocuments(session: Session, file: ReadFile, folder: string): Promise<ReadFile> {
  if (!Object.values(file.content.servers ?? {}).some(({ openapi }) => openapi?.file)) return file;
  const content = structuredClone(file.content);
  const stored = await all(session.api.servers.listMCPServers, {}, "servers");
  let bytes = Buffer.byteLength(file.json);
  for (const [name, server] of Object.entries(content.servers ?? {})) {
    const { file: path, ...pick } = server.openapi ?? {};
    if (path === undefined) continue;
    const refuse = (message: string): never => {
      throw new Error(file.remark(["servers", name, "openapi", "file"], message));
    };
    const document = await readBelow(session, folder, path).catch((error: unknown) => refuse(messageOf(error)));
    if (!document) refuse("The document is empty.");
    const sha256 = hash("sha256", document);
    const isStored = stored.some((it) => it.name === name && it.openapi?.sha256 === sha256);
    server.openapi = { ...pick, ...(isStored ? { sha256 } : { document }) };
    bytes += Buffer.byteLength(JSON.stringify(server.openapi));
    if (bytes > maxJsonBytes)
      refuse(`The new documents come to more than ${maxJsonBytes} bytes. Apply them one at a time, or give a url.`);
  }
  return { ...file, content, json: JSON.stringify(content) };
}
