import type { IncomingMessage } from "node:http";
import {
  inTurns,
  isTurnOver,
  Json,
  JsonError,
  longChunkBytes,
  longTextLength,
  nextTurn,
  TooManyKeys,
} from "@teamgate/mcp";
import type { EdgeLimits } from "../core/limits.ts";
import { Refusal } from "../core/refusal.ts";
import type { Holding } from "../load/byte-budget.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });
const beyondLatin1 = /[\u0100-\uffff]/;

function tooLarge(limit: number): Refusal {
  return new Refusal("request_too_large", `The request is larger than the limit of ${limit} bytes.`);
}

/** Counts bytes against the request's own limit and the edge's budget. */
function count(holding: Holding, bytes: number, before: number, limit: number): void {
  const refusal = before + bytes > limit ? tooLarge(limit) : holding.take(bytes);
  if (refusal) throw refusal;
}

/** Each socket hands over megabytes in one pass of the event loop, also of a body that is refused. */
function readInTurns(request: IncomingMessage): void {
  request.on("data", (chunk: Buffer) => {
    if (chunk.length < longChunkBytes || !isTurnOver()) return;
    request.pause();
    void nextTurn().then(() => request.resume());
  });
}

/** Gathers the body in one buffer, since each chunk that was kept would take memory of its own, however short. */
function awaitBytes(
  request: IncomingMessage,
  holding: Holding,
  declared: number,
  limit: number,
): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    let bytes = Buffer.allocUnsafeSlow(declared);
    let size = 0;
    function settle(): void {
      // What still comes is read and dropped, so that the client gets to see a refusal.
      request.off("data", append).off("end", end);
    }
    function append(chunk: Buffer): void {
      try {
        if (declared === 0) count(holding, chunk.length, size, limit);
      } catch (refusal) {
        settle();
        bytes = Buffer.alloc(0);
        reject(refusal);
        return;
      }
      if (size + chunk.length > bytes.length) bytes = Buffer.from(bytes.buffer.transfer(2 * (size + chunk.length)));
      size += chunk.copy(bytes, size);
    }
    function end(): void {
      settle();
      resolve(bytes.subarray(0, size));
    }
    request.on("data", append).on("end", end);
    request.on("error", () => resolve(undefined));
    if (request.destroyed) resolve(undefined);
  });
}

async function parseLong(bytes: Buffer, holding: Holding, maxDepth: number): Promise<Json> {
  await nextTurn();
  const size = bytes.length;
  const text = utf8.decode(bytes);
  // Frees the bytes now, and not at some later collection.
  (bytes.buffer as ArrayBuffer).transfer(0);
  // One such character makes V8 keep two bytes for each.
  const refusal = beyondLatin1.test(text) && holding.take(Math.max(0, 2 * text.length - size));
  if (refusal) throw refusal;
  return inTurns(Json.parseInSteps(text, maxDepth));
}

/** Rethrows a failure to decode or parse a body as a refusal. */
function refuseUnreadable(error: unknown, maxDepth: number): never {
  if (error instanceof Refusal || error instanceof TooManyKeys) throw error;
  if (!(error instanceof JsonError)) throw new Refusal("invalid_json", "The request is not valid UTF-8.");
  if (!error.tooDeep) throw new Refusal("invalid_json", `The request is not valid JSON: ${error.message}.`);
  throw new Refusal("json_too_deep", `The request is nested deeper than the limit of ${maxDepth} levels.`);
}

function parseShort(bytes: Buffer, maxDepth: number): Json {
  try {
    return Json.parse(utf8.decode(bytes), maxDepth);
  } catch (error) {
    return refuseUnreadable(error, maxDepth);
  }
}

async function awaitBody(request: IncomingMessage, limits: EdgeLimits, holding: Holding): Promise<Json | undefined> {
  const { maxRequestBytes: limit, maxJsonDepth } = limits;
  readInTurns(request);
  // A declared length is counted at once, so that a body without room is refused before it is read.
  const size = Number(request.headers["content-length"] ?? 0);
  count(holding, size, 0, limit);
  const bytes = await awaitBytes(request, holding, size, limit);
  if (!bytes || bytes.length <= longTextLength) return bytes && parseShort(bytes, maxJsonDepth);
  return parseLong(bytes, holding, maxJsonDepth).catch((error: unknown) => refuseUnreadable(error, maxJsonDepth));
}

/**
 * Reads and checks a request's JSON, at once if it is short and has arrived. Gives nothing if the client left before it
 * had sent all of it.
 */
export function readBody(
  request: IncomingMessage,
  limits: EdgeLimits,
  holding: Holding,
): Json | Promise<Json | undefined> {
  const { "content-type": type = "", "content-encoding": encoding = "identity" } = request.headers;
  if (!/^application\/json\s*(;|$)/i.test(type) || encoding !== "identity") {
    throw new Refusal("unsupported_media_type", "Send the request uncompressed, with Content-Type: application/json.");
  }
  const size = request.readableLength;
  if (!request.complete || size > longTextLength) return awaitBody(request, limits, holding);
  count(holding, size, 0, limits.maxRequestBytes);
  return parseShort(request.read(size) ?? Buffer.alloc(0), limits.maxJsonDepth);
}
