import {
  type Direction,
  type InspectedTools,
  type InspectionAction,
  type InspectionTerms,
  inspectionCovers,
  treatmentsOf,
} from "@teamgate/access";
import type { ViewDetector, ViewMember } from "@teamgate/api";
import { builtInDetectors, type Detector, patternDetector, wordsDetector } from "@teamgate/detect";
import { LRUCache } from "lru-cache";
import type { Dispatcher } from "undici";
import { InspectionPlan } from "./inspection-plan.ts";
import { OutsideInspector } from "./outside-inspector.ts";

type AnyDetector = Detector | OutsideInspector;

/** Compiles each version of an org's own detector once, however many views have it. */
export class OwnDetectors {
  readonly #dispatcher: Dispatcher;
  readonly #compiled = new LRUCache<string, WeakRef<AnyDetector>>({ max: 10_000 });

  constructor(dispatcher: Dispatcher) {
    this.#dispatcher = dispatcher;
  }

  of(definition: ViewDetector): AnyDetector {
    const detector = this.#compiled.get(definition.version)?.deref() ?? this.#compile(definition);
    this.#compiled.set(definition.version, new WeakRef(detector));
    return detector;
  }

  #compile(definition: ViewDetector): AnyDetector {
    const { name, pattern, words, url } = definition;
    if (url) return new OutsideInspector(definition, this.#dispatcher);
    return pattern ? patternDetector(name, pattern) : wordsDetector(name, words);
  }
}

/** The inspections over one agent's use of one server. */
export class Inspections {
  readonly #all: readonly InspectionTerms[];
  readonly #detectors = new Map<string, AnyDetector>();
  readonly #plans = new LRUCache<string, InspectionPlan>({ max: 64 });

  /** Throws for a detector that this edge does not have, so that no view goes without it. */
  constructor({ inspections, detectorVersions }: ViewMember, definitions: readonly ViewDetector[], own: OwnDetectors) {
    this.#all = inspections.map(({ id, pattern, direction, detectors, action }) => ({
      id,
      pattern,
      detectors,
      direction: direction as Direction,
      action: action as InspectionAction,
    }));
    for (const name of new Set(inspections.flatMap(({ detectors }) => detectors))) {
      const definition = definitions.find((it) => it.name === name && detectorVersions.includes(it.version));
      const detector = definition ? own.of(definition) : builtInDetectors.get(name);
      if (!detector) throw new Error(`The control plane left out the detector ${name}.`);
      this.#detectors.set(name, detector);
    }
  }

  /** All but outside inspectors, of the inspections in one direction or in both. */
  detectorsOf(direction?: Direction): Detector[] {
    return this.#all
      .flatMap((it) => (it.direction === (direction ?? it.direction) ? it.detectors : []))
      .map((name) => this.#detectors.get(name) as AnyDetector)
      .filter((it): it is Detector => !(it instanceof OutsideInspector));
  }

  /** What is to be done with a message, or nothing if no inspection covers it. */
  planFor(direction: Direction, tools: InspectedTools): InspectionPlan | undefined {
    const covering = this.#all.filter((it) => it.direction === direction && inspectionCovers(it, tools));
    const [first] = covering;
    if (!first) return undefined;
    const key = covering.length === 1 ? first.id : covering.map(({ id }) => id).join();
    let plan = this.#plans.get(key);
    if (!plan) {
      plan = new InspectionPlan(direction, treatmentsOf(covering), this.#detectors);
      this.#plans.set(key, plan);
    }
    return plan;
  }
}
