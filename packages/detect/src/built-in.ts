import type { Detector } from "./detector.ts";
import { hiddenText } from "./detectors/hidden-text.ts";
import { ibans } from "./detectors/ibans.ts";
import { paymentCards } from "./detectors/payment-cards.ts";
import { emails, phones, usSsns } from "./detectors/personal.ts";
import { secrets } from "./detectors/secrets.ts";

export const builtInDetectors: ReadonlyMap<string, Detector> = new Map(
  [secrets, paymentCards, ibans, usSsns, emails, phones, hiddenText].map((detector) => [detector.name, detector]),
);
