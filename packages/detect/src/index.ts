export { builtInDetectors } from "./built-in.ts";
export type { Detector } from "./detector.ts";
export { patternDetector } from "./detectors/pattern.ts";
export { wordsDetector } from "./detectors/words.ts";
export { type Match, Scanner, scan, TooLongToScan } from "./scanner.ts";
