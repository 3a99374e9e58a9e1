// Preloaded into a program that calls `listen(port, callback)` and has no setting for the host.
import { type AddressInfo, Server } from "node:net";

const listen = Server.prototype.listen;

Server.prototype.listen = function (this: Server, ...args: unknown[]): Server {
  this.once("listening", () => {
    const { address, port } = this.address() as AddressInfo;
    console.log(`bound to ${address}:${port}`);
  });
  const callback = args.find((arg) => typeof arg === "function");
  return Reflect.apply(listen, this, [{ host: "127.0.0.1", port: 0 }, callback]);
};
