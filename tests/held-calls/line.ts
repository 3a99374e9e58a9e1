import { connect, createServer, type Socket } from "node:net";
import { serveOnLoopback } from "@teamgate/testkit";

/** A way to a server on loopback that a test can cut. */
export async function startLine(to: string) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer({ noDelay: true }, (near) => {
    if (isCut) return near.destroy();
    const far = connect({ port: Number(new URL(to).port), host: "127.0.0.1", noDelay: true });
    sockets.add(near);
    near.on("error", () => {}).on("close", () => sockets.delete(near) && far.destroy());
    far.on("error", () => near.destroy());
    near.pipe(far).pipe(near);
  });
  const { url, close } = await serveOnLoopback(server);
  return {
    url,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      isCut = false;
    },
    close,
  };
}
