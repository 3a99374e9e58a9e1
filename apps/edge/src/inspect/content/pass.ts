import type { Direction, InspectionAction, Treatment } from "@teamgate/access";
import { builtInDetectors, type Detector, type Match, Scanner, TooLongToScan } from "@teamgate/detect";
import { foldKey, type Json } from "@teamgate/mcp";
import type { Findings } from "../findings.ts";
import type { Stopper } from "../refusals.ts";
import type { Opinion } from "./outside-inspector.ts";

const maxRedactedKinds = 5;
const inArguments = /^arguments(?:$|[.[])/;
/** An org's short pattern or word occurs in base64 by chance, and a redaction would spoil the image or file. */
const inBinary = /^(?:result\.)?(?:contents?\[\d+\]|messages\[\d+\]\.content)\.(?:data|blob|resource\.blob)$/;
const base64 = /^[A-Za-z0-9+/=]+$/;

export interface Verdicts {
  /** Why the message may not go on. */
  readonly stop: Stopper | undefined;
  /** Why it needs an approval. */
  readonly hold: Stopper | undefined;
  /** The kinds of the first values that were replaced. */
  readonly redacted: readonly string[];
}

interface Setting {
  readonly findings: Findings;
  readonly handles: readonly string[];
  readonly mayHold?: boolean;
  readonly mayRedact?: boolean;
  /** Set where a message cannot be refused any more, since its start has gone out. */
  readonly dropsLongMatches?: boolean;
}

/** One reading of one message: it records each finding, and does what the finding's inspection says. */
export class Pass implements Verdicts {
  stop: Stopper | undefined;
  hold: Stopper | undefined;
  readonly redacted: string[] = [];
  /** The scan ended early, so what it has given is not the whole message. */
  gaveUp = false;
  readonly #direction: Direction;
  readonly #treatments: ReadonlyMap<string, Treatment>;
  readonly #setting: Setting;
  readonly #prefix: string;
  readonly #scanner: Scanner;

  /** `prefix` goes before each place. */
  constructor(
    direction: Direction,
    detectors: readonly Detector[],
    treatments: ReadonlyMap<string, Treatment>,
    setting: Setting,
    prefix: string,
  ) {
    this.#direction = direction;
    this.#treatments = treatments;
    this.#setting = setting;
    this.#prefix = prefix;
    this.#scanner = new Scanner(detectors, this.#judge.bind(this), setting.dropsLongMatches);
  }

  get hasChanged(): boolean {
    return this.#scanner.hasRedacted;
  }

  get heldBytes(): number {
    return this.#scanner.heldBytes;
  }

  /** Returns the bytes that are judged by now. They may go out unless `stop` is set. */
  write(chunk: Buffer): Buffer[] {
    return this.#scan(chunk, false);
  }

  end(chunk?: Buffer): Buffer[] {
    return this.#scan(chunk, true);
  }

  outcome(json: Json): Verdicts & { readonly json: Json } {
    return { json, stop: this.stop, hold: this.hold, redacted: this.redacted };
  }

  /** Acts on what an outside inspector said of a message. Returns the JSON that goes on in its place, if any. */
  takeOpinion(detector: string, opinion: Opinion, json: Json): Json | undefined {
    if (opinion.verdict === "pass") return undefined;
    if (opinion.verdict === "replace" && !keepsForm(json, opinion.json)) {
      const cause = "its replacement repeats a key, or turns an object into another value";
      return this.takeOpinion(detector, { verdict: "failed", cause }, json);
    }
    const { action, masks, inspectionId } = this.#treatments.get(detector) as Treatment;
    const place = this.#prefix;
    if (opinion.verdict === "failed") {
      const finding = { detector, kind: "failure of the inspector", place, inspectionId };
      this.#note(finding, action === "monitor" ? action : "block", undefined, opinion.cause);
      return undefined;
    }
    // An approver sees only the arguments, and this finding may be in an answer to a question.
    const mayHold = this.#setting.mayHold && !json.get("inputResponses");
    const replacement =
      masks && this.#setting.mayRedact !== false && opinion.verdict === "replace" ? opinion.json : undefined;
    const isStuck = (masks && !replacement) || (action === "require_approval" && !mayHold);
    this.#note({ detector, kind: opinion.kind, place, inspectionId }, isStuck ? "block" : action, undefined);
    if (replacement) this.#noteRedaction(opinion.kind);
    return replacement;
  }

  #scan(chunk: Buffer | undefined, isLast: boolean): Buffer[] {
    if (this.gaveUp) return this.stop || !chunk ? [] : [chunk];
    try {
      return chunk && !isLast ? this.#scanner.write(chunk) : this.#scanner.end(chunk);
    } catch (error) {
      if (!(error instanceof TooLongToScan)) throw error;
      this.gaveUp = true;
      const treatments = [...this.#treatments];
      const [detector, { action, inspectionId }] = (treatments.find(([, it]) => it.action !== "monitor") ??
        treatments[0]) as [string, Treatment];
      const finding = { detector, kind: "value too long to inspect", place: this.#prefix, inspectionId };
      this.#note(finding, action === "monitor" ? action : "block", undefined, error.message);
      // Monitoring stops nothing, so the rest goes on unread.
      return this.stop ? [] : error.unreleased;
    }
  }

  #judge({ detector, kind, place, value }: Match): "keep" | "redact" {
    const { handles, mayHold, mayRedact } = this.#setting;
    if (handles.includes(place)) return "keep";
    if (!builtInDetectors.has(detector) && inBinary.test(place) && base64.test(value)) return "keep";
    const { action, masks, inspectionId } = this.#treatments.get(detector) as Treatment;
    const cannotHold = action === "require_approval" && !(mayHold && inArguments.test(place));
    const isStuck = cannotHold || (masks && mayRedact === false);
    const fullPlace = this.#prefix && place ? `${this.#prefix}.${place}` : this.#prefix || place;
    this.#note({ detector, kind, place: fullPlace, inspectionId }, isStuck ? "block" : action, value);
    if (masks) this.#noteRedaction(kind);
    // A blocked value is masked too, so that no record of the refusal has it.
    return masks || isStuck ? "redact" : "keep";
  }

  #note(
    finding: Omit<Stopper, "failure">,
    action: InspectionAction,
    value: string | undefined,
    failure?: string,
  ): void {
    this.#setting.findings.add({ ...finding, direction: this.#direction, action }, value);
    if (action === "block") this.stop ??= { ...finding, failure };
    else if (action === "require_approval") this.hold ??= finding;
  }

  #noteRedaction(kind: string): void {
    if (this.redacted.length < maxRedactedKinds && !this.redacted.includes(kind)) this.redacted.push(kind);
  }
}

/** A replacement comes after the checks of a message's form, and its receiver must read it as the edge does. */
function keepsForm(original: Json, replacement: Json): boolean {
  const keys = replacement.members.map(({ key }) => key);
  const isUnambiguous = new Set(keys.map(foldKey)).size === keys.length;
  return (
    isUnambiguous &&
    original.members.every(({ key }) => !original.get(key)?.isObject || replacement.get(key)?.isObject !== false)
  );
}
