import { createServer } from "node:http";
import { connect } from "node:net";
import { serveOnLoopback } from "@teamgate/testkit";
import { afterAll } from "vitest";

/** A CONNECT proxy with a password, for which every name leads to loopback. It lasts for the test file. */
export async function startProxy() {
  const tunnels: string[] = [];
  const server = createServer();
  server.on("connect", ({ url, headers }, socket) => {
    if (headers["proxy-authorization"] !== `Basic ${btoa("me:proxy-canary")}`)
      return socket.end("HTTP/1.1 407 No\r\n\r\n");
    tunnels.push(url);
    const onward = connect(Number(url.split(":").at(-1)), "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const end of [socket, onward]) end.on("error", () => end.destroy());
    socket.pipe(onward).pipe(socket);
  });
  const { port, close } = await serveOnLoopback(server);
  afterAll(close);
  return { url: `http://me:proxy-canary@127.0.0.1:${port}`, tunnels };
}
