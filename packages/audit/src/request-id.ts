// Request ids are UUIDs of version 7 (RFC 9562, 5.7). They sort by time, so one index finds a record by id or by time.
import { randomFillSync } from "node:crypto";

const latestMs = 2 ** 48 - 1;

function timePart(ms: number): string {
  const hex = Math.min(Math.max(ms, 0), latestMs).toString(16).padStart(12, "0");
  return `${hex.slice(0, 8)}-${hex.slice(8)}`;
}

/** The latest id. Its digits are changed in place, since joining strings would leave ten times its size in garbage. */
const id = Buffer.from("00000000-0000-7000-8000-000000000000");
const digits = Buffer.from("0123456789abcdef");
const random = new Uint16Array(2048);
let unusedRandom = 0;
let lastMs = 0;
let inSameMs = 0;

function random16(): number {
  if (unusedRandom === 0) unusedRandom = randomFillSync(random).length;
  return random[--unusedRandom] as number;
}

function write16(value: number, at: number): void {
  for (let digit = 0; digit < 4; digit++) id[at + digit] = digits[(value >> (12 - 4 * digit)) & 0xf] as number;
}

/** Makes a request id. The ids of one process keep their order within a millisecond too. */
export function newRequestId(ms: number = Date.now()): string {
  if (ms !== lastMs) {
    const time = Math.min(Math.max(ms, 0), latestMs);
    write16(time / 2 ** 32, 0);
    write16(time / 2 ** 16, 4);
    write16(time, 9);
    lastMs = ms;
    inSameMs = 0;
  }
  write16(0x7000 + Math.min(inSameMs++, 0xfff), 14);
  write16(0x8000 + (random16() >> 2), 19);
  for (let at = 24; at < id.length; at += 4) write16(random16(), at);
  return id.toString("latin1");
}

export function timeOfRequest(id: string): number {
  return Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16);
}

/** An id that sorts before every id of that millisecond, and after every earlier one. */
export function firstRequestIdAt(ms: number): string {
  return `${timePart(ms)}-0000-0000-000000000000`;
}
