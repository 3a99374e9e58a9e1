import { count } from "@teamgate/wording";
import { Lock, Server } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Check, Search } from "../../ui/fields.tsx";
import { includesText } from "../../ui/format.ts";
import { Empty, Notice } from "../../ui/states.tsx";
import { Foreign } from "../../ui/text.tsx";
import { chosenOf, type Offer, type Selection, toggled, unlistedOf } from "./selection.ts";

const toolsShown = 60;

interface PickerProps {
  readonly offers: readonly Offer[];
  readonly selection: Selection;
  onChange(selection: Selection): void;
}

/** Offers only what the teams have, so it can narrow and never widen. */
export function ToolPicker({ offers, selection, onChange }: PickerProps): ReactNode {
  const [search, setSearch] = useState("");
  const [saved] = useState(selection);
  if (offers.length === 0) {
    return (
      <Empty icon={Server} title="These teams have no servers yet">
        {selection
          ? "The agent has an allowlist, so it gets none that they add."
          : "The agent will get whatever they are given."}
      </Empty>
    );
  }
  return (
    <>
      <Notice
        tone="info"
        action={selection && <Button label="Select everything" onPress={() => onChange(undefined)} />}
      >
        {selection
          ? "The agent gets only what is ticked. It gets no new server, and new tools only from a server that is ticked whole."
          : "The agent gets all that its teams have, now and later. Untick what it does not need."}
      </Notice>
      <Search label="Filter tools" value={search} onChange={setSearch} />
      <ul className="items boxed">
        {offers.map((offer) => {
          const chosen = chosenOf(selection, offer.serverId);
          const tools = [...unlistedOf(saved, offer).map((tool) => [tool, false] as const), ...offer.tools];
          const matching = tools.filter(([tool]) => includesText(`${offer.serverName}__${tool}`, search));
          const toggle = (on: boolean, tool?: string): void => onChange(toggled(selection, offers, offer, on, tool));
          return (
            <li key={offer.serverId}>
              <fieldset className="field fill" aria-label={offer.serverName}>
                <Check checked={chosen === "all" || (chosen.size > 0 && "some")} onChange={(on) => toggle(on)}>
                  <strong>{offer.serverName}</strong>
                  <small>
                    {chosen === "all" ? "The whole server" : `${chosen.size} of ${count(tools.length, "tool")}`}
                  </small>
                </Check>
                <div className="tool-checks">
                  {matching.slice(0, toolsShown).map(([tool, denied]) =>
                    denied ? (
                      <span key={tool} className="check soft">
                        <Lock />
                        <Foreign mono>{tool}</Foreign>
                        <small>denied</small>
                      </span>
                    ) : (
                      <Check
                        key={tool}
                        checked={chosen === "all" || chosen.has(tool)}
                        onChange={(on) => toggle(on, tool)}
                      >
                        <Foreign mono>{tool}</Foreign>
                        {!offer.tools.has(tool) && <small>not listed</small>}
                      </Check>
                    ),
                  )}
                </div>
                {matching.length > toolsShown && (
                  <small>And {matching.length - toolsShown} more. Filter to find them.</small>
                )}
              </fieldset>
            </li>
          );
        })}
      </ul>
    </>
  );
}
