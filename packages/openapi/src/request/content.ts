// A response's body as a content block of a tool's result, written while it arrives.
import { isUtf8 } from "node:buffer";
import type { Redactor } from "@teamgate/secret";

/** What the edge knows of a server's secrets. */
export interface Secrets {
  redactor(): Redactor;
}

/** Writes a body as the inside of a JSON string. */
export interface ContentWriter {
  /** The block's JSON text before and after the string's inside. */
  readonly opening: string;
  readonly closing: string;
  readonly isText: boolean;
  write(chunk: Buffer, isLast: boolean): string;
}

export const textOpening = '{"type":"text","text":"';
const textual =
  /^text\/|[/+](json|xml|yaml)$|\/(x-)?(ndjson|jsonl|json-seq|yaml|javascript|graphql|www-form-urlencoded)$/;

export function inString(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** Picks the kind of block by the body's type and its start, which is all of it if `isWhole`. */
export function contentWriter(contentType: string, start: Buffer, isWhole: boolean, secrets: Secrets): ContentWriter {
  const mediaType = /^\s*([\w.+-]{1,100}\/[\w.+-]{1,100})/.exec(contentType)?.[1]?.toLowerCase();
  const isUntyped = !mediaType || mediaType === "application/octet-stream";
  const charset = /;\s*charset="?([\w-]+)/i.exec(contentType)?.[1]?.toLowerCase() ?? "utf-8";
  const mayBeText = isUntyped ? isWhole && !/[^\P{Cc}\t\r\n]/u.test(start.toString()) : textual.test(mediaType);
  const text = mayBeText ? textWriter(charset, start, isWhole) : undefined;
  return text ?? base64Writer(mediaType ?? "application/octet-stream", secrets.redactor());
}

function decoderFor(charset: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(charset);
  } catch {
    return new TextDecoder();
  }
}

const wholeUtf8 = new TextDecoder();

/** Nothing if the body is not in its character set, since decoding would lose bytes. */
function textWriter(charset: string, start: Buffer, isWhole: boolean): ContentWriter | undefined {
  const decoder = isWhole && charset === "utf-8" ? wholeUtf8 : decoderFor(charset);
  // A start may end inside a character.
  const cuts = isWhole ? [0] : [0, 1, 2, 3];
  if (decoder.encoding === "utf-8" && !cuts.some((cut) => isUtf8(start.subarray(0, start.length - cut))))
    return undefined;
  return {
    opening: textOpening,
    closing: '"}',
    isText: true,
    write: (chunk, isLast) => inString(decoder.decode(chunk, { stream: !isLast })),
  };
}

function base64Writer(mediaType: string, secrets: Redactor): ContentWriter {
  const [kind] = mediaType.split("/");
  const isMedia = kind === "image" || kind === "audio";
  const redact = byteRedaction(secrets);
  let rest: Buffer = Buffer.alloc(0);
  return {
    opening: isMedia
      ? `{"type":"${kind}","mimeType":"${mediaType}","data":"`
      : `{"type":"resource","resource":{"uri":"attachment:response","mimeType":"${mediaType}","blob":"`,
    closing: isMedia ? '"}' : '"}}',
    isText: false,
    write(chunk, isLast) {
      const bytes = Buffer.concat([rest, redact(chunk, isLast)]);
      const end = isLast ? bytes.length : bytes.length - (bytes.length % 3);
      rest = bytes.subarray(end);
      return bytes.toString("base64", 0, end);
    },
  };
}

/** Base64 would hide a secret from the exit, so bytes are redacted before it. They pass as the inside of a JSON string. */
function byteRedaction(secrets: Redactor): (chunk: Buffer, isLast: boolean) => Buffer {
  const redaction = secrets.stream();
  let [opening, opened, held] = ['"', false, ""];
  return (chunk, isLast) => {
    const quoted = opening + chunk.toString("latin1").replace(/["\\]/g, "\\$&") + (isLast ? '"' : "");
    opening = "";
    const ready = [...redaction.write(Buffer.from(quoted, "latin1")), ...(isLast ? redaction.end() : [])];
    let text = held + Buffer.concat(ready).toString("latin1");
    if (!opened && text) [opened, text] = [true, text.slice(1)];
    held = "";
    const plain = (isLast ? text.slice(0, -1) : text).replace(/\\(["\\]|$)/g, (_, mark: string) => {
      if (!mark) held = "\\";
      return mark;
    });
    return Buffer.from(plain, "latin1");
  };
}
