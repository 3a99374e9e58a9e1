import { MCPServerService, type ToolOverride, ToolOverrideService, type Unit } from "@teamgate/api";
import { visible } from "@teamgate/wording";
import { Pencil, Plus, SlidersHorizontal } from "lucide-react";
import { type ReactNode, useId } from "react";
import { api } from "../api/client.ts";
import { useList } from "../api/lists.ts";
import { useViewer } from "../api/viewer.ts";
import { Action, DeleteAction, mustNotExist } from "../ui/dialogs.tsx";
import { Field } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import { Card } from "../ui/layout.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { Byline, Untrusted } from "../ui/text.tsx";
import { Preview } from "./impact/preview.tsx";
import { TeamChip } from "./links.tsx";
import { LockLine } from "./lock.tsx";

/** A server's overrides. With a team, those that hold for it, and new ones are its own. Without, they are the org's. */
export function Overrides({ serverId, unit }: { serverId: string; unit?: Unit }): ReactNode {
  const viewer = useViewer();
  const unitId = unit?.id ?? "";
  const query = useList(ToolOverrideService.method.listToolOverrides, { serverId, unitId }, (page) => page.overrides);
  const mayDelete = ({ name, description, lock }: ToolOverride): boolean =>
    viewer.isAdmin || (!name && !description && viewer.mayLoosen(lock, ""));
  return (
    <Card
      title="Overrides"
      note="Another name or description for a tool, and arguments that agents cannot choose"
      actions={viewer.manages(unitId) && <SetOverride serverId={serverId} unitId={unitId} />}
    >
      <Loaded query={query}>
        {(overrides) => (
          <Table
            label="Overrides"
            rows={overrides}
            keyOf={({ id }) => id}
            textOf={({ tool, name, ownerName }) => `${tool} ${name} ${ownerName}`}
            columns={{
              tool: (override) => <Summary override={override} />,
              for: (override) => (override.unitId ? <TeamChip unitId={override.unitId} /> : "The whole org"),
            }}
            actions={(override) =>
              viewer.manages(override.unitId) && (
                <>
                  <SetOverride serverId={serverId} unitId={override.unitId} override={override} />
                  {mayDelete(override) && <DeleteOverride override={override} />}
                </>
              )
            }
            empty={<Empty icon={SlidersHorizontal} title="Every tool is as its server defines it" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Summary({ override }: { override: ToolOverride }): ReactNode {
  const { tool, name, description, fixedArgumentsJson, setBy, setAt, lock } = override;
  return (
    <div className="lines">
      <p>
        <Untrusted mono>{tool}</Untrusted>
        {name && " as "}
        {name && <Untrusted mono>{name}</Untrusted>}
      </p>
      {fixedArgumentsJson && (
        <p>
          Always with <Untrusted mono>{fixedArgumentsJson}</Untrusted>
        </p>
      )}
      {description && (
        <span className="clamp soft">
          <Untrusted>{description}</Untrusted>
        </span>
      )}
      <Byline verb="Set" by={setBy} at={setAt} />
      <LockLine lock={lock} />
    </div>
  );
}

interface SetOverrideProps {
  readonly serverId: string;
  /** Empty for the org. */
  readonly unitId: string;
  /** The one to change. Without it, the form adds one. */
  readonly override?: ToolOverride;
}

function SetOverride({ serverId, unitId, override }: SetOverrideProps): ReactNode {
  const viewer = useViewer();
  const path = viewer.unit(unitId)?.path;
  const requestOf = (values: Values): Parameters<typeof api.overrides.setToolOverride>[0] => ({
    serverId,
    unitId,
    tool: override?.tool ?? values.text("tool"),
    fixedArgumentsJson: values.text("fixed"),
    ...(viewer.isAdmin && { name: values.text("name"), description: values.text("description") }),
  });
  const button = override
    ? ({
        label: "Change the override",
        of: visible(override.tool),
        icon: Pencil,
        iconOnly: true,
        variant: "quiet",
      } as const)
    : { label: "Add an override", icon: Plus };
  return (
    <Action
      {...button}
      title={override ? `Change the override of ${visible(override.tool)}` : "Add an override"}
      submit="Save the override"
      about={[override ?? mustNotExist]}
      effect={`It holds for ${path ? `${path} and every team below it` : "every agent of the org"}, from the next call on.`}
      run={async (values) => {
        const { warnings } = await api.overrides.setToolOverride(requestOf(values));
        if (warnings.length === 0) return "Saved the override";
        return (
          <Notice tone="warn">
            Saved. <Untrusted>{warnings.join(" ")}</Untrusted>
          </Notice>
        );
      }}
    >
      {!override && <ToolField serverId={serverId} />}
      <Field
        label="Fixed arguments"
        name="fixed"
        defaultValue={override?.fixedArgumentsJson}
        placeholder='{"project": "ours"}'
        help="A JSON object. These vanish from the tool's schema, and are set whatever an agent sends. They are no place for a secret."
        mono
        multiline
      />
      {viewer.isAdmin && (
        <>
          <Field
            label="Name (optional)"
            name="name"
            defaultValue={override?.name}
            help="Guardrails, budgets and records still go by the server's own name."
            mono
          />
          <Field label="Description (optional)" name="description" defaultValue={override?.description} multiline />
        </>
      )}
      <Preview of={(values) => ({ case: "setOverride", value: requestOf(values) })} />
    </Action>
  );
}

function ToolField({ serverId }: { serverId: string }): ReactNode {
  const listId = useId();
  const { data = [] } = useList(MCPServerService.method.listMCPServerTools, { serverId }, (page) => page.tools);
  return (
    <>
      <Field label="Tool" name="tool" list={listId} help="The server's own name for it." isRequired autoFocus mono />
      <datalist id={listId}>
        {data.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

function DeleteOverride({ override }: { override: ToolOverride }): ReactNode {
  const request = { overrideId: override.id };
  return (
    <DeleteAction
      label="Delete the override"
      of={visible(override.tool)}
      title={`Delete the override of ${visible(override.tool)}?`}
      about={[override]}
      effect="The tool goes back to what its server and any other overrides make of it."
      run={() => api.overrides.deleteToolOverride(request).then(() => "Deleted the override")}
    >
      <Preview of={() => ({ case: "deleteOverride", value: request })} />
    </DeleteAction>
  );
}
