import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Form as AriaForm } from "react-aria-components";
import { refresh } from "../api/client.ts";
import { Button } from "./button.tsx";
import { Failure } from "./states.tsx";
import { toast } from "./toasts.tsx";

/** What a form's fields hold, by name. */
export class Values {
  readonly #data: FormData;

  constructor(form: HTMLFormElement) {
    this.#data = new FormData(form);
  }

  text(name: string): string {
    return String(this.#data.get(name) ?? "").trim();
  }

  flag(name: string): boolean {
    return this.#data.has(name);
  }

  all(name: string): string[] {
    return this.#data.getAll(name).map(String);
  }

  /** The entries of a text that commas or line breaks divide. */
  list(name: string): string[] {
    return this.text(name)
      .split(/\s*[,\n]\s*/)
      .filter(Boolean);
  }

  /** A field whose options are the values of an enum. */
  choice<Enum extends number>(name: string): Enum {
    return Number(this.text(name)) as Enum;
  }
}

export interface FormProps {
  readonly submit: string;
  readonly danger?: boolean;
  /** Makes the write. A string that it returns is toasted. Anything else that it returns goes to `onDone`. */
  run(values: Values): Promise<ReactNode>;
  onDone?(result: ReactNode): void;
  readonly children?: ReactNode;
  /** Comes before the submit button. */
  readonly secondary?: ReactNode;
}

/** After a refusal it shows the reason, and keeps all that was typed. */
export function Form({ submit, danger, run, onDone, children, secondary }: FormProps): ReactNode {
  const write = useMutation({
    // Its variables and its result may be secrets.
    gcTime: 0,
    mutationFn: run,
    async onSuccess(result) {
      if (typeof result === "string") toast(result);
      onDone?.(typeof result === "string" ? undefined : result);
      await refresh();
    },
  });
  return (
    <AriaForm
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        // React also bubbles events out of a dialog, into any form that holds its button.
        event.stopPropagation();
        if (!write.isPending) write.mutate(new Values(event.currentTarget));
      }}
    >
      {children}
      <Failure error={write.error} />
      <div className="form-buttons">
        {secondary}
        <Button type="submit" label={submit} variant={danger ? "danger" : "primary"} busy={write.isPending} />
      </div>
    </AriaForm>
  );
}
