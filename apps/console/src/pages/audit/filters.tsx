import { type Timestamp, timestampFromMs } from "@bufbuild/protobuf/wkt";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from "react";
import { type Option, Search, Select } from "../../ui/fields.tsx";
import { includesText } from "../../ui/format.ts";
import { useParams } from "../../ui/params.ts";
import { useDebounced } from "../../ui/typing.ts";

/** A browser takes seconds to lay out a select with all of a large org's agents. */
const mostOptions = 500;

export function ParamSelect({
  name,
  options,
  ...select
}: {
  name: string;
  label: string;
  all: string;
  options: readonly Option[];
}): ReactNode {
  const params = useParams();
  const [search, setSearch] = useState("");
  const chosen = params.get(name);
  const matching = search ? options.filter(({ label }) => includesText(label, search)) : options;
  const shown = new Set([...options.filter(({ value }) => value === chosen), ...matching.slice(0, mostOptions)]);
  const isLong = options.length > mostOptions;
  return (
    <>
      {isLong && <Search label={`Narrow the ${select.label.toLowerCase()} list`} value={search} onChange={setSearch} />}
      <Select
        {...select}
        options={isLong ? [...shown] : options}
        value={chosen}
        onChange={(value) => params.set({ [name]: value })}
      />
    </>
  );
}

/** A search field kept in the URL. Each search scans the whole log, so it waits for a pause in typing. */
export function ParamSearch({ name, label }: { name: string; label: string }): ReactNode {
  const params = useParams();
  const [text, setText] = useState(params.get(name));
  const apply = useEffectEvent((value: string) => {
    if (value !== params.get(name)) params.set({ [name]: value });
  });
  const settled = useDebounced(text.trim());
  useEffect(() => apply(settled), [settled]);
  return <Search label={label} value={text} onChange={setText} />;
}

const spans = [
  { value: 1, label: "Last hour" },
  { value: 24, label: "Last 24 hours" },
  { value: 168, label: "Last 7 days" },
  { value: 720, label: "Last 30 days" },
];

export const spanFilter = <ParamSelect name="hours" label="Time" all="Any time" options={spans} />;

export function useSince(): Timestamp | undefined {
  const hours = Number(useParams().get("hours"));
  return useMemo(() => (hours > 0 ? timestampFromMs(Date.now() - Math.round(hours) * 3_600_000) : undefined), [hours]);
}
