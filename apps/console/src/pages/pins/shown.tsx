import type { DefinitionChange } from "@teamgate/api";
import { count } from "@teamgate/wording";
import { type ReactNode, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/states.tsx";

/**
 * Pages follow the org live, so a server could swap a text between its reading and the click that accepts it. What
 * arrives while the page is open therefore stays out of `changes` until the reviewer asks for it in `newer`.
 */
export function useShown(current: readonly DefinitionChange[]): { changes: DefinitionChange[]; newer: ReactNode } {
  const digests = (): Set<string> => new Set(current.map(({ digest }) => digest));
  const [shown, setShown] = useState(digests);
  const changes = current.filter(({ digest }) => shown.has(digest));
  const unseen = current.length - changes.length;
  const newer = unseen > 0 && (
    <div className="card-body">
      <Notice tone="warn" action={<Button label="Show" onPress={() => setShown(digests())} />}>
        Not shown yet: {count(unseen, "definition")} that came after you opened this page.
      </Notice>
    </div>
  );
  return { changes, newer };
}
