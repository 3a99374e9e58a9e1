import { useQuery } from "@connectrpc/connect-query";
import { type LabelledTool, ToolLabel, ToolLabelService, type ToolLabels } from "@teamgate/api";
import { labelWord, visible } from "@teamgate/wording";
import { Pencil, Plus, Tags } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { useViewer } from "../../api/viewer.ts";
import { LabelChips } from "../../parts/flows.tsx";
import { Preview } from "../../parts/impact/preview.tsx";
import { Action, DeleteAction } from "../../ui/dialogs.tsx";
import { Checklist, Field } from "../../ui/fields.tsx";
import type { Values } from "../../ui/form.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { mono } from "../../ui/text.tsx";

const options = [
  { value: ToolLabel.PRIVATE, label: "Private: it returns private data" },
  { value: ToolLabel.UNTRUSTED, label: "Untrusted: it returns text that an outsider can write" },
  { value: ToolLabel.OUTBOUND, label: "Outbound: it can send data out" },
];

export function ServerLabels({ serverId }: { serverId: string }): ReactNode {
  const { isAdmin } = useViewer();
  const query = useQuery(ToolLabelService.method.listToolLabels, { serverId });
  return (
    <Loaded query={query}>
      {({ tools, patterns, contentMarks }) => (
        <>
          <Card title="Labels" note="Until you review a tool, it counts as the worst that its pinned hints allow">
            <Table
              label="Labels"
              rows={tools}
              keyOf={({ tool }) => tool}
              textOf={({ tool }) => tool}
              columns={{
                tool: ({ tool }) => mono(tool),
                "counts as": ({ labels }) => <LabelChips labels={labels} />,
                suggested: (it) =>
                  it.reviewed ? <span className="soft">Reviewed</span> : <LabelChips labels={it.suggested} />,
              }}
              actions={(tool) => isAdmin && <SetLabels serverId={serverId} of={tool} />}
              empty={<Empty icon={Tags} title="No tool has been discovered" />}
            />
          </Card>
          <Card
            title="Labelled patterns"
            note={`An exact name beats patterns, and patterns add up. Resources and prompts count as ${contentMarks.map(labelWord).join(" and ") || "harmless"}`}
            actions={isAdmin && <SetLabels serverId={serverId} />}
          >
            <Table
              label="Labelled patterns"
              rows={patterns}
              keyOf={({ id }) => id}
              textOf={({ tool }) => tool}
              columns={{ pattern: ({ tool }) => mono(tool), labels: ({ labels }) => <LabelChips labels={labels} /> }}
              actions={(entry) => isAdmin && <DeleteLabels entry={entry} />}
              empty={<Empty icon={Tags} title="Nothing is labelled" />}
            />
          </Card>
        </>
      )}
    </Loaded>
  );
}

function SetLabels({ serverId, of }: { serverId: string; of?: LabelledTool }): ReactNode {
  const requestOf = (values: Values): { serverId: string; tool: string; labels: ToolLabel[] } => ({
    serverId,
    tool: of?.tool ?? values.text("tool"),
    labels: values.all("labels").map((value) => Number(value) as ToolLabel),
  });
  const button = of
    ? ({ label: "Review the labels", of: visible(of.tool), icon: Pencil, iconOnly: true, variant: "quiet" } as const)
    : { label: "Label a pattern", icon: Plus };
  return (
    <Action
      {...button}
      title={of ? `The labels of ${visible(of.tool)}` : "Label a pattern"}
      submit="Save the labels"
      effect="They hold for every team, from the next call on."
      run={(values) => api.labels.setToolLabels(requestOf(values)).then(() => "Saved the labels")}
    >
      {!of && <Field label="Pattern" name="tool" placeholder="get_*" isRequired autoFocus mono />}
      <Checklist
        label="All that apply"
        name="labels"
        options={options}
        initial={(of?.reviewed ? of.labels : of?.suggested)?.map(String)}
        help={of && !of.reviewed ? "The ticks are a guess from its name and hints. Check them." : undefined}
      />
      <Preview of={(values) => ({ case: "setLabels", value: requestOf(values) })} />
    </Action>
  );
}

function DeleteLabels({ entry: { serverId, tool } }: { entry: ToolLabels }): ReactNode {
  return (
    <DeleteAction
      label="Delete the labels"
      of={visible(tool)}
      title={`Delete the labels of ${visible(tool)}?`}
      effect="Its tools then go by the other patterns, or else by their hints."
      run={() => api.labels.deleteToolLabels({ serverId, tool }).then(() => "Deleted the labels")}
    >
      <Preview of={() => ({ case: "deleteLabels", value: { serverId, tool } })} />
    </DeleteAction>
  );
}
