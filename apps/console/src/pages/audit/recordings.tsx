import { useQuery } from "@connectrpc/connect-query";
import { Direction, OrgService, type Recording, RecordingService } from "@teamgate/api";
import { count, visible } from "@teamgate/wording";
import { Plus, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { useList, useServers } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";
import { Action, DeleteAction } from "../../ui/dialogs.tsx";
import { Choice, Field, named, Select } from "../../ui/fields.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded, Notice } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Byline, Untrusted } from "../../ui/text.tsx";

const directions = [
  { value: Direction.ARGUMENTS, label: "Arguments", help: "What agents send." },
  { value: Direction.RESULTS, label: "Results", help: "What agents get." },
];

export function Recordings(): ReactNode {
  const { isAdmin } = useViewer();
  const query = useList(RecordingService.method.listRecordings, {}, (page) => page.recordings);
  const days = useQuery(OrgService.method.getOrg, {}).data?.org?.payloadRetentionDays;
  const actions = isAdmin && days !== undefined && (
    <>
      <SetRetention days={days} />
      <AddRecording />
    </>
  );
  const kept = days ? `kept for ${count(days, "day")}` : "kept as long as their records";
  return (
    <Card title="Recordings" note={days !== undefined && `Redacted, sealed, and ${kept}`} actions={actions}>
      <Loaded query={query}>
        {(recordings) => (
          <Table
            label="Recordings"
            rows={recordings}
            keyOf={({ id }) => id}
            columns={{
              recording: ({ summary }) => <Untrusted>{summary}</Untrusted>,
              since: ({ setBy, setAt }) => <Byline verb="Set" by={setBy} at={setAt} />,
            }}
            actions={(it) => isAdmin && <EndRecording recording={it} />}
            empty={<Empty icon={ScrollText} title="No arguments or results are recorded" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

function AddRecording(): ReactNode {
  const teams = [{ value: "", label: "The whole org" }, ...named(useViewer().units)];
  const servers = [{ value: "", label: "Every server" }, ...named(useServers().data)];
  return (
    <Action
      label="Add a recording"
      icon={Plus}
      title="Add a recording"
      submit="Start recording"
      effect="Admins, auditors and each team's managers can read what is recorded, also of personal agents. Only what the built-in detectors find is redacted."
      run={async (values) => {
        const { warnings } = await api.recordings.setRecording({
          direction: Number(values.text("direction")) as Direction,
          unitId: values.text("team"),
          serverId: values.text("server"),
          tool: values.text("tool"),
        });
        return warnings.length > 0 ? <Notice tone="warn">Saved. {warnings.join(" ")}</Notice> : "Started recording";
      }}
    >
      <Choice label="Record" name="direction" options={directions} defaultValue={Direction.ARGUMENTS} />
      <Select label="Team" name="team" options={teams} />
      <Select label="Server" name="server" options={servers} />
      <Field label="Tool or pattern (optional)" name="tool" placeholder="get_*" mono />
    </Action>
  );
}

function SetRetention({ days }: { days: number }): ReactNode {
  return (
    <Action
      label="Change the retention"
      title="Change the retention of payloads"
      submit="Save the retention"
      effect="Older payloads are deleted for good. Their calls' records stay."
      run={(values) =>
        api.orgs.updateOrg({ payloadRetentionDays: Number(values.text("days")) }).then(() => "Saved the retention")
      }
    >
      <Field
        label="Days"
        name="days"
        type="number"
        defaultValue={String(days)}
        help="0 keeps them as long as their records."
        isRequired
      />
    </Action>
  );
}

function EndRecording({ recording: { id, summary } }: { recording: Recording }): ReactNode {
  return (
    <DeleteAction
      label="End the recording"
      of={visible(summary)}
      title="End the recording?"
      effect={`This ends the recording of ${visible(summary)}. What it has recorded stays until its retention ends.`}
      run={() => api.recordings.deleteRecording({ recordingId: id }).then(() => "Ended the recording")}
    />
  );
}
