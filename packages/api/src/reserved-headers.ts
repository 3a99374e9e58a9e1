// These frame the request, or belong to the protocol or the gateway.
const reservedHeader =
  /^(host|connection|keep-alive|upgrade|http2-settings|te|trailer|transfer-encoding|expect|origin|user-agent|last-event-id|traceparent|tracestate|teamgate-(loop|ticket)|(accept|content|proxy|mcp)(-.*)?)$/i;

/** Whether no server may declare this header, as a plain one or for a secret. */
export function isReservedHeader(name: string): boolean {
  return reservedHeader.test(name);
}
