import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { api, refresh } from "../../api/client.ts";
import { useViewer } from "../../api/viewer.ts";
import type { ButtonLook } from "../../ui/button.tsx";
import { Action } from "../../ui/dialogs.tsx";
import { Field, named, Select } from "../../ui/fields.tsx";

export const topLevel = { value: "", label: "None: a top-level team" } as const;

export function CreateTeam({ parentId, ...button }: ButtonLook & { parentId?: string }): ReactNode {
  const viewer = useViewer();
  const [, navigate] = useLocation();
  const parents = [topLevel, ...named(viewer.units)].filter(({ value }) => viewer.manages(String(value)));
  return (
    <Action
      {...button}
      title="New team"
      submit="Create the team"
      effect="It inherits the servers and guardrails of the teams above it."
      run={async (values) => {
        const { unit } = await api.orgs.createUnit({ name: values.text("name"), parentId: values.text("parent") });
        await refresh();
        navigate(`/teams/${unit?.id}`);
        return `Created ${unit?.path}`;
      }}
    >
      <Field label="Name" name="name" isRequired autoFocus />
      <Select label="Parent" name="parent" options={parents} defaultValue={parentId} />
    </Action>
  );
}
