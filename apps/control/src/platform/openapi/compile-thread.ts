// The entry of a thread that compiles one document. It has no network of its own, and asks for each file that it needs.
import { parentPort, workerData } from "node:worker_threads";
import { type Compiled, type CompileOptions, compile, DocumentError } from "@teamgate/openapi/compile";

export interface Task {
  readonly text: string;
  readonly options: CompileOptions;
  readonly url: string | undefined;
}

export type Outcome = { readonly compiled: Compiled } | { readonly problem: string };
export type FromThread = Outcome | { readonly wanted: string };
export type ToThread = { readonly url: string } & ({ readonly text: string } | { readonly error: string });

const { text, options, url } = workerData as Task;
const waiting = new Map<string, PromiseWithResolvers<string>>();
const send = (message: FromThread): void => parentPort?.postMessage(message);

parentPort?.on("message", (file: ToThread) => {
  if ("text" in file) waiting.get(file.url)?.resolve(file.text);
  else waiting.get(file.url)?.reject(new Error(file.error));
});

function load(wanted: string): Promise<string> {
  const file = Promise.withResolvers<string>();
  waiting.set(wanted, file);
  send({ wanted });
  return file.promise;
}

try {
  send({ compiled: await compile(text, options, url ? { url, load } : undefined) });
} catch (error) {
  if (!(error instanceof DocumentError)) throw error;
  send({ problem: error.message });
}
