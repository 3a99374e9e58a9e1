import { InspectionService } from "@teamgate/api";
import { useList } from "../api/lists.ts";

const builtIn = {
  secrets: "Keys, tokens and passwords in URLs",
  payment_cards: "Payment card numbers",
  ibans: "IBANs",
  us_ssns: "US social security numbers",
  emails: "Email addresses",
  phones: "Phone numbers",
  hidden_text: "Text that people cannot see",
};

/** The built-in detectors, and then the org's own. */
export function useDetectorOptions(): { value: string; label: string }[] {
  const own = useList(InspectionService.method.listDetectors, {}, (page) => page.detectors).data ?? [];
  return [
    ...Object.entries(builtIn).map(([value, words]) => ({ value, label: `${words} (${value})` })),
    ...own.map(({ name }) => ({ value: name, label: name })),
  ];
}
