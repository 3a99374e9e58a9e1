import { useMutation } from "@tanstack/react-query";
import type { OpenAPIInput, OperationPick } from "@teamgate/api";
import { FolderOpen, X } from "lucide-react";
import type { ReactNode } from "react";
import { FileTrigger } from "react-aria-components";
import { Button } from "../../ui/button.tsx";
import { Checklist, Field, type Option } from "../../ui/fields.tsx";
import type { Values } from "../../ui/form.tsx";
import { Failure } from "../../ui/states.tsx";
import { Untrusted } from "../../ui/text.tsx";

const maxDocumentBytes = 3_500_000;
const methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "QUERY"];

export function documentOf(values: Values): Pick<OpenAPIInput, "url" | "document"> {
  // The text is not trimmed, so that the line in an error is the file's own.
  const [document = ""] = values.all("document");
  return { url: values.text("documentUrl"), document: document.trim() && document };
}

async function readDocument(file: File): Promise<{ name: string; text: string }> {
  if (file.size > maxDocumentBytes) throw new Error("That file is too large to send. Give its URL instead.");
  const bytes = await file.arrayBuffer();
  try {
    return { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw new Error("That file is not UTF-8. Save it as UTF-8, not UTF-16 or a legacy encoding.");
  }
}

export function DocumentFields(): ReactNode {
  const reading = useMutation({ mutationFn: readDocument });
  if (reading.data) {
    return (
      <div className="row">
        <input type="hidden" name="document" value={reading.data.text} />
        <Untrusted mono>{reading.data.name}</Untrusted>
        <Button label="Remove the file" icon={X} variant="quiet" onPress={reading.reset} />
      </div>
    );
  }
  return (
    <>
      <Field
        label="The document's address"
        name="documentUrl"
        type="url"
        placeholder="https://api.example.com/openapi.json"
        help="It is fetched after the approval, and again at each discovery."
        mono
      />
      <Field
        label="Or its text"
        name="document"
        help="Swagger 2.0, OpenAPI 3.0 or 3.1, as JSON or YAML."
        multiline
        mono
      />
      <div className="row">
        <FileTrigger
          acceptedFileTypes={[".json", ".yaml", ".yml"]}
          onSelect={(files) => files?.[0] && reading.mutate(files[0])}
        >
          <Button label="Or open a file" icon={FolderOpen} />
        </FileTrigger>
      </div>
      <Failure error={reading.error} />
    </>
  );
}

export function pickOf(values: Values): Omit<OperationPick, "$typeName"> {
  const lines = (name: string): string[] =>
    values
      .text(name)
      .split(/\s*\n\s*/)
      .filter(Boolean);
  return {
    tags: values.all("tags"),
    methods: values.all("methods"),
    patterns: lines("patterns"),
    except: lines("except"),
  };
}

function optionsFor(names: readonly string[]): Option[] {
  return [...new Set(names)].map((name) => ({ value: name, label: name }));
}

/** `tags` are those that the document has. */
export function PickFields({ pick, tags }: { pick: OperationPick | undefined; tags: readonly string[] }): ReactNode {
  const none = "With none ticked, any will do.";
  return (
    <>
      <div className="pair">
        <Checklist
          label="Tags"
          name="tags"
          options={optionsFor([...tags, ...(pick?.tags ?? [])].sort())}
          initial={pick?.tags}
          help={none}
        />
        <Checklist label="Methods" name="methods" options={optionsFor(methods)} initial={pick?.methods} help={none} />
      </div>
      <div className="pair">
        <Field
          label="Only these patterns (optional)"
          name="patterns"
          defaultValue={pick?.patterns.join("\n")}
          placeholder={"list*\n/orders/*"}
          help="One on each line, over names or, from a /, over paths."
          multiline
          mono
        />
        <Field label="Except these (optional)" name="except" defaultValue={pick?.except.join("\n")} multiline mono />
      </div>
    </>
  );
}
