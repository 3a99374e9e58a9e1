import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram, startOnFreePort, tempDir } from "@teamgate/testkit";
import { newAllocationProbe } from "./allocation.ts";
import type { Subject } from "./rounds.ts";

/** The upstream refuses any other, so a gateway that injects none gets no result. */
export const upstreamSecret = "bench-upstream-secret";

export interface Peer extends Subject {
  /** Its origin. */
  readonly url: string;
  stop(): Promise<void>;
}

/** Runs a program of ../peers. It gets its port, and the URL that it stands in front of. */
export async function startPeer(name: "upstream" | "pipe" | "sdk-gateway" | "mcp-proxy", target = ""): Promise<Peer> {
  const probe = await newAllocationProbe();
  const { port, pid, kill } = await startOnFreePort((port) => ({
    command: process.execPath,
    args: [probe.flag, join(import.meta.dirname, `../peers/${name}.ts`), String(port), upstreamSecret, target],
    ready: /^ready$/m,
  }));
  return { url: `http://127.0.0.1:${port}`, pid, probe, stop: kill };
}

/** One process with kept-alive connections and no log, which is nginx at its cheapest. */
export async function startNginx(target: string): Promise<Peer> {
  const folder = await tempDir();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((it) => `${it}_temp_path ${folder};`);
  const { port, pid, kill } = await startOnFreePort((port) => {
    const file = join(folder, `${port}.conf`);
    // Started by root, nginx looks for a group that may not exist unless it is told a user. Others ignore that line.
    writeFileSync(
      file,
      `user root; daemon off; master_process off; pid ${folder}/pid; error_log stderr notice; events {}
      http {
        access_log off; keepalive_requests 1000000; ${temporary.join(" ")}
        upstream target { server ${new URL(target).host}; keepalive 64; keepalive_requests 1000000; }
        proxy_http_version 1.1; proxy_set_header Connection ""; proxy_max_temp_file_size 0;
        server { listen 127.0.0.1:${port}; location / { proxy_pass http://target; } }
      }`,
    );
    return { command: findProgram("nginx"), args: ["-e", "stderr", "-c", file], ready: /getrlimit/, readyOn: "stderr" };
  });
  return { url: `http://127.0.0.1:${port}`, pid, stop: kill };
}
