// Imported by itself on demand, the library would bring the bundle's whole control plane, which holds its server half.
export { createConnectTransport } from "@connectrpc/connect-node";
