import type { Direction, InspectedTools, Treatment } from "@teamgate/access";
import { Direction as ApiDirection } from "@teamgate/api";
import { builtInDetectors, type Detector } from "@teamgate/detect";
import { inTurns, Json, type Steps, slicesOf } from "@teamgate/mcp";
import type { Findings } from "../findings.ts";
import { OutsideInspector } from "./outside-inspector.ts";
import { Pass, type Verdicts } from "./pass.ts";

const sliceLengths = { builtIn: 16 * 1024, own: 4 * 1024 };

/** The message that is inspected, and where its findings go. */
export interface Occasion {
  readonly findings: Findings;
  readonly agentId: string;
  readonly serverName: string;
  readonly tools: InspectedTools;
  readonly part: "params" | "result" | "error";
  /** Top-level members by which the two sides refer to things. They are neither judged nor changed. */
  readonly handles: readonly string[];
  /** Whether a manager can approve what is found in `arguments`. What cannot be held is blocked. */
  readonly mayHold?: boolean;
  /** False where a message is of no use once it is changed, and so is blocked instead. */
  readonly mayRedact?: boolean;
}

export interface Inspected extends Verdicts {
  /** The same object if nothing was replaced. */
  readonly json: Json;
}

/** What the inspections that cover a message do with it. */
export class InspectionPlan {
  /** Whether a finding can stop a message. */
  readonly blocks: boolean;
  /** Whether it has patterns or words of the org's, which can be a hundred times slower than built-in detectors. */
  readonly isSlow: boolean;
  /** A text up to this length is scanned on the spot, and a longer one in turns of this much. */
  readonly sliceLength: number;
  readonly #direction: Direction;
  readonly #treatments: ReadonlyMap<string, Treatment>;
  readonly #detectors: Detector[] = [];
  readonly #inspectors: OutsideInspector[] = [];

  constructor(
    direction: Direction,
    treatments: ReadonlyMap<string, Treatment>,
    known: ReadonlyMap<string, Detector | OutsideInspector>,
  ) {
    this.#direction = direction;
    this.#treatments = treatments;
    this.blocks = treatments.values().some(({ action }) => action === "block");
    for (const name of treatments.keys()) {
      const detector = known.get(name) as Detector | OutsideInspector;
      if (detector instanceof OutsideInspector) this.#inspectors.push(detector);
      else this.#detectors.push(detector);
    }
    this.isSlow = this.#detectors.some(({ name }) => !builtInDetectors.has(name));
    this.sliceLength = this.isSlow ? sliceLengths.own : sliceLengths.builtIn;
  }

  get asksOutside(): boolean {
    return this.#inspectors.length > 0;
  }

  /** Inspects one part of a message. It is a promise if the text is long, or an outside inspector must see it. */
  inspect(json: Json, occasion: Occasion): Inspected | Promise<Inspected> {
    const prefix = this.#direction === "results" ? occasion.part : "";
    const pass = new Pass(this.#direction, this.#detectors, this.#treatments, occasion, prefix);
    if (json.text.length > this.sliceLength || this.#inspectors.length > 0)
      return this.#inspectSlowly(json, pass, occasion);
    const pieces = pass.end(Buffer.from(json.text));
    return pass.outcome(pass.hasChanged ? Json.parse(Buffer.concat(pieces).toString()) : json);
  }

  /** Starts on a whole answer as it streams. Returns nothing if an outside inspector needs all of it at once. */
  stream(findings: Findings): Pass | undefined {
    if (this.#inspectors.length > 0) return undefined;
    const setting = { findings, handles: ["id", "jsonrpc"], dropsLongMatches: !this.blocks };
    return new Pass(this.#direction, this.#detectors, this.#treatments, setting, "");
  }

  async #inspectSlowly(given: Json, pass: Pass, occasion: Occasion): Promise<Inspected> {
    const { agentId, serverName, tools, part, handles } = occasion;
    const direction = this.#direction === "results" ? ApiDirection.RESULTS : ApiDirection.ARGUMENTS;
    const request = { direction, agentId, serverName, part, tools: tools === "unknown" ? [] : [...tools] };
    let json = this.#detectors.length > 0 ? await inTurns(scanInSteps(given, pass, this.sliceLength)) : given;
    let isClear = true;
    for (const inspector of this.#inspectors) {
      if (pass.stop) break;
      const own = (of?: Json) => Object.fromEntries(handles.map((key) => [key, of?.get(key)?.text]));
      const shown = json.isObject ? json.with(own()) : json.text;
      const opinion = await inspector.ask({ ...request, json: shown });
      const replacement = pass.takeOpinion(inspector.name, opinion, json);
      isClear &&= opinion.verdict === "pass" || replacement !== undefined;
      if (replacement) json = await inTurns(Json.parseInSteps(replacement.with(own(given)), Infinity));
    }
    occasion.findings.addClearance(this.#direction, isClear && !pass.stop);
    return pass.outcome(json);
  }
}

function* scanInSteps(json: Json, pass: Pass, sliceLength: number): Steps<Json> {
  // A piece may end inside a character only where the next one goes on with it.
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let text = "";
  const take = (pieces: readonly Buffer[]): void => {
    if (pieces.length > 0) text += decoder.decode(Buffer.concat(pieces), { stream: true });
  };
  for (const slice of slicesOf(json.text, sliceLength)) {
    take(pass.write(Buffer.from(slice)));
    yield;
  }
  take(pass.end());
  return pass.hasChanged && !pass.gaveUp ? yield* Json.parseInSteps(text, Infinity) : json;
}
