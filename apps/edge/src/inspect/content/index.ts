// The edge imports this folder only once a view has an inspection, since compiling the detectors takes time and memory.
export { Inspections, OwnDetectors } from "./inspections.ts";
