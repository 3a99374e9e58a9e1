import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { afterAll } from "vitest";

/** A CONNECT proxy with a password, for which every name leads to loopback. It lasts for the test file. */
export async function startProxy() {
  const tunnels: string[] = [];
  const server = createServer().listen(0, "127.0.0.1");
  server.on("connect", ({ url, headers }, socket) => {
    if (headers["proxy-authorization"] !== `Basic ${btoa("me:proxy-canary")}`)
      return socket.end("HTTP/1.1 407 No\r\n\r\n");
    tunnels.push(url);
    const onward = connect(Number(url.split(":").at(-1)), "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const end of [socket, onward]) end.on("error", () => end.destroy());
    socket.pipe(onward).pipe(socket);
  });
  await once(server, "listening");
  afterAll(() => void server.close());
  return { url: `http://me:proxy-canary@127.0.0.1:${server.address().port}`, tunnels };
}
