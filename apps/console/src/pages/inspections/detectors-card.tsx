import { type Detector, InspectionService } from "@teamgate/api";
import { Pencil, Plus, ScanSearch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../api/client.ts";
import { useList } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";
import { Copyable } from "../../ui/copy.tsx";
import { Action, DeleteAction, mustNotExist } from "../../ui/dialogs.tsx";
import { Choice, Field } from "../../ui/fields.tsx";
import type { Values } from "../../ui/form.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded, Notice } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Byline, Untrusted } from "../../ui/text.tsx";

const kinds = [
  { value: "pattern", label: "Pattern", help: "An RE2 expression." },
  { value: "words", label: "Words", help: "Whole words or phrases, in any letter case." },
  { value: "url", label: "Outside inspector", help: "A service of yours that passes, replaces or rejects." },
];

export function DetectorsCard(): ReactNode {
  const { isAdmin } = useViewer();
  const query = useList(InspectionService.method.listDetectors, {}, (page) => page.detectors);
  const add = (
    <Action
      label="Add a detector"
      icon={Plus}
      title="Add a detector"
      submit="Save the detector"
      about={[mustNotExist]}
      effect="It finds nothing until an inspection names it."
      run={(values) => save(values.text("name"), values)}
    >
      <Field label="Name" name="name" help="Lower-case letters, digits, _ and -." mono autoFocus />
      <DetectorFields />
    </Action>
  );
  return (
    <Card title="The org's own detectors" actions={isAdmin && add}>
      <Loaded query={query}>
        {(detectors) => (
          <Table
            label="Detectors"
            rows={detectors}
            keyOf={({ id }) => id}
            columns={{
              detector: ({ name, setBy, setAt }) => (
                <div className="lines">
                  <Untrusted mono>{name}</Untrusted>
                  <Byline verb="Set" by={setBy} at={setAt} />
                </div>
              ),
              finds: ({ pattern, words, url }) => (
                <span className="clamp">
                  <Untrusted mono>{pattern || url || words.join(", ")}</Untrusted>
                </span>
              ),
            }}
            actions={(detector) => isAdmin && <DetectorActions detector={detector} />}
            empty={<Empty icon={ScanSearch} title="There are only the built-in detectors" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

async function save(name: string, values: Values): Promise<ReactNode> {
  const { signingSecret } = await api.inspections.setDetector({
    name,
    pattern: values.all("pattern").join(""),
    words: values
      .text("words")
      .split(/\s*\n\s*/)
      .filter(Boolean),
    url: values.text("url"),
    timeoutMs: Number(values.text("timeout")),
  });
  if (!signingSecret) return "Saved the detector";
  return (
    <>
      <Notice tone="warn">Requests to the inspector are signed with this secret. It is never shown again.</Notice>
      <Copyable label="signing secret" text={signingSecret} />
    </>
  );
}

function DetectorFields({ detector }: { detector?: Detector }): ReactNode {
  const initial = detector?.url ? "url" : detector?.words.length ? "words" : "pattern";
  const [kind, setKind] = useState(initial);
  const validate = (text: string): string | undefined =>
    /^\s*\d{1,5}\s*$/.test(text) ? undefined : "Give a whole number, in digits alone.";
  return (
    <>
      <Choice label="Kind" name="kind" options={kinds} defaultValue={initial} onChange={setKind} />
      {kind === "pattern" && <Field label="Expression" name="pattern" defaultValue={detector?.pattern} mono />}
      {kind === "words" && (
        <Field label="One on each line" name="words" defaultValue={detector?.words.join("\n")} multiline />
      )}
      {kind === "url" && (
        <>
          <Field label="URL" name="url" defaultValue={detector?.url} help="It gets all that it inspects." mono />
          <Field
            label="Deadline in milliseconds"
            name="timeout"
            inputMode="numeric"
            defaultValue={String(detector?.timeoutMs || 2000)}
            validate={validate}
          />
        </>
      )}
    </>
  );
}

function DetectorActions({ detector }: { detector: Detector }): ReactNode {
  const { id: detectorId, name } = detector;
  return (
    <>
      <Action
        label="Change the detector"
        of={name}
        icon={Pencil}
        iconOnly
        variant="quiet"
        title={`Change ${name}`}
        submit="Save the detector"
        about={[detector]}
        effect="Every inspection that names it follows from the next call on."
        run={(values) => save(name, values)}
      >
        <DetectorFields detector={detector} />
      </Action>
      <DeleteAction
        label="Delete the detector"
        of={name}
        title={`Delete ${name}?`}
        about={[detector]}
        effect="It can be deleted once no inspection names it."
        run={() => api.inspections.deleteDetector({ detectorId }).then(() => "Deleted the detector")}
      />
    </>
  );
}
