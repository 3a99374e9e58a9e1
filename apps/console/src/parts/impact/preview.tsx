import type { MessageInitShape } from "@bufbuild/protobuf";
import { skipToken, useQuery } from "@connectrpc/connect-query";
import { PreviewService, type PreviewWriteRequestSchema } from "@teamgate/api";
import { type ReactNode, type RefObject, useEffect, useId, useRef, useState } from "react";
import { messageOf } from "../../api/client.ts";
import { Values } from "../../ui/form.tsx";
import { Loading, Notice } from "../../ui/states.tsx";
import { Foreign } from "../../ui/text.tsx";
import { useSettled } from "../../ui/typing.ts";
import { ImpactView } from "./impact-view.tsx";

export type Write = MessageInitShape<typeof PreviewWriteRequestSchema>["write"];

const options = { limit: 50 };

/** Goes last in a form, and shows what saving it as it stands would do to access. */
export function Preview({ of }: { of(values: Values): Write }): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  const titleId = useId();
  const values = useFormValues(place);
  const write = values && of(values);
  const text = JSON.stringify(write);
  const typing = useSettled(text) !== text;
  const { data, error, isFetching } = useQuery(
    PreviewService.method.previewWrite,
    write && !typing ? { write, options } : skipToken,
    { gcTime: 0 },
  );

  function content(): ReactNode {
    if (!write) return <p className="soft">Fill in the form to see who gains or loses which tools.</p>;
    if (error && !isFetching) {
      return (
        <Notice tone="plain">
          No preview: <Foreign>{messageOf(error)}</Foreign>
        </Notice>
      );
    }
    return data?.impact ? <ImpactView impact={data.impact} /> : <Loading />;
  }

  return (
    <div className="field" ref={place}>
      <strong id={titleId}>What this would change</strong>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and a keyboard must reach that. */}
      <section className="preview" aria-labelledby={titleId} tabIndex={0}>
        {content()}
      </section>
    </div>
  );
}

/** What the form around an element holds, once it is valid. */
function useFormValues(place: RefObject<HTMLElement | null>): Values | undefined {
  const [values, setValues] = useState<Values>();
  useEffect(() => {
    const form = place.current?.closest("form");
    if (!form) return;
    // Not checkValidity(), which would mark the fields that are yet to be filled in.
    const read = (): void => setValues(form.matches(":valid") ? new Values(form) : undefined);
    // After React has rendered the event. Arrow keys and presses move a choice without an input event.
    const readSoon = (): unknown => setTimeout(read);
    const stop = new AbortController();
    for (const type of ["input", "keyup", "click"]) {
      form.addEventListener(type, readSoon, { capture: true, signal: stop.signal });
    }
    read();
    return () => stop.abort();
  }, [place]);
  return values;
}
