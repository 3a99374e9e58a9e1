// Keeps path values from making another operation's path, which would escape that operation's pick and guardrails.
import { unescape as percentDecode } from "node:querystring";
import { matchesPattern } from "@teamgate/access/pattern";
import type { RequestTemplate } from "./template.ts";

/** A path's segments, as patterns with `*` for each parameter. */
type Route = readonly string[];

/** How often proxies and a server, together, may decode a path. */
const maxLayers = 4;

/** The text after each decoding, or nothing if it has more layers than are checked. */
export function decodings(encoded: string): string[] | undefined {
  const layers = [encoded];
  for (let text = encoded; text.includes("%"); ) {
    const next = percentDecode(text).normalize("NFKC");
    if (next === text) break;
    if (layers.push(next) > maxLayers + 1) return undefined;
    text = next;
  }
  return layers;
}

/** Many routers ignore letter case, and repeated or final slashes. */
function segmentsOf(path: string): string[] {
  return path.toLowerCase().split("/").filter(Boolean);
}

/** The document's own semicolons, as of the matrix style, cut nothing off. */
function withoutSemicolons(path: string): string {
  return path.replaceAll(";", ",");
}

function decodeSegment(segment: string): string {
  return segment.includes("%") ? percentDecode(segment).normalize("NFKC").toLowerCase() : segment;
}

function routeOf(path: string): Route {
  const pattern = (path.split(/[?#]/)[0] ?? "").replace(/(\{[^{}]*\})+/g, "*");
  return segmentsOf(withoutSemicolons(pattern)).map(decodeSegment);
}

function fits(route: Route, segments: readonly string[]): boolean {
  return route.every((pattern, at) => matchesPattern(pattern, segments[at] ?? ""));
}

/** What a decoded path may be taken for: with `\` as a slash, without what follows a `;`, or ended by `?` or `#`. */
function readingsOf(path: string): Set<string> {
  const readings = new Set([path]);
  for (const reading of readings) readings.add(reading.replaceAll("\\", "/"));
  for (const reading of readings) readings.add(reading.replace(/;[^/]*/g, ""));
  for (const reading of readings) readings.add(reading.replace(/[?#\0].*/s, ""));
  return readings;
}

/** Servers answer a HEAD with the handler of the GET. */
function groupOf(method: string, length: number): string {
  return `${method === "HEAD" ? "GET" : method} ${length}`;
}

/** The methods and paths of all that a document describes, picked or not. */
export class Routes {
  readonly #groups = new Map<string, Route[]>();
  readonly #known = new WeakMap<RequestTemplate, { own: Route; closer: readonly Route[] }>();

  /** Each is a method, a space and a path. */
  constructor(routes: readonly string[]) {
    for (const text of routes) {
      const route = routeOf(text.slice(text.indexOf(" ") + 1));
      const key = groupOf(text.slice(0, text.indexOf(" ")), route.length);
      const group = this.#groups.get(key) ?? [];
      this.#groups.set(key, group);
      group.push(route);
    }
  }

  /** Whether some server could take a template's filled path for that of another operation. */
  leadsElsewhere(template: RequestTemplate, filled: string): boolean {
    const { own, closer } = this.#rivalsOf(template);
    const path = withoutSemicolons(filled);
    const fitsCloser = (segments: readonly string[]): boolean => closer.some((route) => fits(route, segments));
    if (closer.length > 0 && fitsCloser(segmentsOf(path).map(decodeSegment))) return true;
    if (!path.includes("%")) return false;
    const layers = decodings(path)?.slice(1);
    if (!layers) return true;
    let sent = segmentsOf(path);
    return layers.some((decoded) => {
      sent = sent.map(decodeSegment);
      return readingsOf(decoded)
        .values()
        .some((reading) => {
          const segments = segmentsOf(reading);
          // A part of one value that moves into another's segment would take the place of a fixed argument.
          const stays = segments.length === own.length && segments.every((it, at) => sent[at]?.includes(it));
          if (stays && fits(own, segments)) return fitsCloser(segments);
          return this.#groups.get(groupOf(template.method, segments.length))?.some((route) => fits(route, segments));
        });
    });
  }

  /** A router prefers `/pets/mine` to `/pets/{id}`, so only routes that spell out more of a parameter's segment compete. */
  #rivalsOf(template: RequestTemplate): { own: Route; closer: readonly Route[] } {
    let known = this.#known.get(template);
    if (!known) {
      const own = routeOf(template.path);
      const isOpen = own.map((pattern) => pattern.includes("*"));
      const spelt = (pattern = ""): number => pattern.replaceAll("*", "").length;
      const closer = (this.#groups.get(groupOf(template.method, own.length)) ?? []).filter(
        (route) =>
          route.every((pattern, at) => isOpen[at] || matchesPattern(pattern, own[at] ?? "")) &&
          route.some((pattern, at) => isOpen[at] && spelt(pattern) > spelt(own[at])),
      );
      known = { own, closer };
      this.#known.set(template, known);
    }
    return known;
  }
}
