import { emptyObject, type Json } from "./json.ts";

export interface RpcNotification {
  readonly kind: "notification";
  readonly json: Json;
  readonly method: string;
  readonly params: Json;
}

export interface RpcRequest extends Omit<RpcNotification, "kind"> {
  readonly kind: "request";
  readonly id: Json;
}

export interface RpcResponse {
  readonly kind: "response";
  readonly json: Json;
  /** Absent in an error about a request whose id could not be read. */
  readonly id: Json | undefined;
  /** Exactly one of these two is present. */
  readonly result: Json | undefined;
  readonly error: Json | undefined;
}

export type RpcMessage = RpcRequest | RpcNotification | RpcResponse;

export function isRequestId(id: Json | undefined): id is Json {
  return id !== undefined && (id.string ?? id.number) !== undefined;
}

// Some serialisers write every absent field as null.
function present(value: Json | undefined): Json | undefined {
  return value?.text === "null" ? undefined : value;
}

/** The JSON-RPC 2.0 message that this value is, if it is one. */
export function readMessage(json: Json): RpcMessage | undefined {
  if (json.get("jsonrpc")?.string !== "2.0") return undefined;
  const id = json.get("id");
  const result = present(json.get("result"));
  const error = present(json.get("error"));
  const outcome = result ?? error;
  if (outcome) {
    if (!outcome.isObject || (result && error) || json.get("method")) return undefined;
    return { kind: "response", json, id: present(id), result, error };
  }
  const method = json.get("method")?.string;
  const params = present(json.get("params")) ?? emptyObject;
  if (method === undefined || !params.isObject) return undefined;
  if (id === undefined) return { kind: "notification", json, method, params };
  return isRequestId(id) ? { kind: "request", json, method, params, id } : undefined;
}

const plainInteger = /^[1-9]\d*$/;

/** One spelling for each id, however a peer escapes or formats it. */
export function idKey(id: Json): string {
  const number = id.number;
  if (number === undefined) return JSON.stringify(id.string ?? null);
  return Number.isSafeInteger(number) && !plainInteger.test(id.text) ? String(number) : id.text;
}

// Ids, params and results below are JSON text.

export function requestText(id: string, method: string, params: string): string {
  return `{"jsonrpc":"2.0","id":${id},"method":${JSON.stringify(method)},"params":${params}}`;
}

export function notificationText(method: string, params = "{}"): string {
  return `{"jsonrpc":"2.0","method":${JSON.stringify(method)},"params":${params}}`;
}

export function resultText(id: string, result: string): string {
  return `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
}

export function errorText(id: string | undefined, code: number, message: string, data?: object): string {
  return `{"jsonrpc":"2.0",${id ? `"id":${id},` : ""}"error":${JSON.stringify({ code, message, data })}}`;
}
