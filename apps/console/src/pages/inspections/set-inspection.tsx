import {
  Direction,
  type Inspection,
  InspectionAction,
  type SetInspectionRequest,
  type SetInspectionResponse,
} from "@teamgate/api";
import { visible } from "@teamgate/wording";
import { Pencil, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../api/client.ts";
import { useServers } from "../../api/lists.ts";
import { useDetectorOptions } from "../../parts/detectors.ts";
import { Action, mustNotExist } from "../../ui/dialogs.tsx";
import { Checklist, Choice, Field, named, Select } from "../../ui/fields.tsx";
import { Notice } from "../../ui/states.tsx";
import { scopeOf } from "../budgets/set-budget.tsx";

const directions = [
  { value: Direction.RESULTS, label: "Results", help: "All that servers send to agents." },
  { value: Direction.ARGUMENTS, label: "Arguments", help: "All that agents send to servers." },
];

function ActionChoice({ direction, action }: { direction: Direction; action: InspectionAction }): ReactNode {
  const options = [
    { value: InspectionAction.MONITOR, label: "Monitor", help: "Only record what is found." },
    { value: InspectionAction.REDACT, label: "Redact", help: "Replace the value, and go on." },
    {
      value: InspectionAction.REQUIRE_APPROVAL,
      label: "Hold",
      help: "A manager must approve the call. For arguments only.",
      disabled: direction === Direction.RESULTS,
    },
    { value: InspectionAction.BLOCK, label: "Block", help: "Refuse the call, or withhold its result." },
  ];
  return <Choice label="Action" name="action" options={options} defaultValue={action} />;
}

function outcome({ warnings }: SetInspectionResponse): ReactNode {
  return warnings.length > 0 ? <Notice tone="warn">Saved. {warnings.join(" ")}</Notice> : "Saved the inspection";
}

export function AddInspection({
  scope,
  holdsFor,
}: {
  scope: SetInspectionRequest["scope"];
  holdsFor: string;
}): ReactNode {
  return (
    <Action
      label="Add an inspection"
      icon={Plus}
      title="Add an inspection"
      submit="Save the inspection"
      about={[mustNotExist]}
      effect={`It holds for ${holdsFor}, from the next call on.`}
      run={async (values) =>
        outcome(
          await api.inspections.setInspection({
            scope,
            serverId: values.text("server"),
            tool: values.text("tool"),
            detectors: values.all("detectors"),
            direction: Number(values.text("direction")) as Direction,
            action: Number(values.text("action")) as InspectionAction,
          }),
        )
      }
    >
      <InspectionFields />
    </Action>
  );
}

function InspectionFields(): ReactNode {
  const [direction, setDirection] = useState<Direction>(Direction.RESULTS);
  const servers = [{ value: "", label: "Every server" }, ...named(useServers().data)];
  return (
    <>
      <Checklist label="Look for" name="detectors" options={useDetectorOptions()} initial={["secrets"]} />
      <Choice
        label="In"
        name="direction"
        options={directions}
        defaultValue={Direction.RESULTS}
        onChange={(value) => setDirection(Number(value) as Direction)}
      />
      <ActionChoice direction={direction} action={InspectionAction.REDACT} />
      <Select label="Server" name="server" options={servers} />
      <Field
        label="Tool or pattern (optional)"
        name="tool"
        placeholder="get_*"
        help="The server's own names, without its prefix. Without one, prompts and resources are inspected too."
        mono
      />
    </>
  );
}

export function ChangeInspection({ inspection }: { inspection: Inspection }): ReactNode {
  const { serverId, tool, detectors, direction, action } = inspection;
  const summary = visible(inspection.summary);
  const same = { scope: scopeOf(inspection), serverId, tool, detectors, direction };
  return (
    <Action
      label="Change the inspection"
      of={summary}
      icon={Pencil}
      iconOnly
      variant="quiet"
      title="Change the inspection"
      submit="Save the inspection"
      about={[inspection]}
      effect={`It is now: ${summary}.`}
      run={async (values) =>
        outcome(
          await api.inspections.setInspection({ ...same, action: Number(values.text("action")) as InspectionAction }),
        )
      }
    >
      <ActionChoice direction={direction} action={action} />
    </Action>
  );
}
