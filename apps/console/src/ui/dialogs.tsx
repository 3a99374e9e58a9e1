import { Trash2, X } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { Dialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { Button, type ButtonLook } from "./button.tsx";
import { Form, type FormProps } from "./form.tsx";

interface PanelProps {
  readonly title: ReactNode;
  readonly subtitle?: ReactNode;
  /** A drawer is for reading, so a click beside it closes it. */
  readonly shape?: "drawer" | "wide";
  /** It may show a secret for the only time, so no stray key closes it. */
  readonly sticky?: boolean;
  onClose(): void;
  readonly children: ReactNode;
}

export function Panel({ title, subtitle, shape, sticky, onClose, children }: PanelProps): ReactNode {
  return (
    <ModalOverlay
      isOpen
      onOpenChange={onClose}
      isDismissable={shape === "drawer"}
      isKeyboardDismissDisabled={sticky}
      className={`overlay ${shape ?? ""}`}
    >
      <Modal className="modal">
        <Dialog className="dialog">
          <div className="dialog-head">
            <div>
              <Heading slot="title">{title}</Heading>
              {subtitle && <div className="soft">{subtitle}</div>}
            </div>
            <Button label="Close" icon={X} iconOnly variant="quiet" onPress={onClose} />
          </div>
          {children}
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

interface Result extends Pick<PanelProps, "title" | "children"> {
  /** Gets the focus back. */
  readonly opener: HTMLElement;
}

const ShowResult = createContext<(result: Result) => void>(() => {});

/** Shows what an `Action` has to say after its write. That write may well have taken the action's button off the page. */
export function Results({ children }: { children: ReactNode }): ReactNode {
  const [result, setResult] = useState<Result>();
  const close = (): void => setResult(undefined);
  useEffect(() => () => result?.opener.focus(), [result]);
  return (
    <ShowResult value={setResult}>
      {children}
      {result && (
        <Panel title={result.title} sticky onClose={close}>
          <div className="form">
            {result.children}
            <div className="form-buttons">
              <Button label="Done" variant="primary" onPress={close} autoFocus />
            </div>
          </div>
        </Panel>
      )}
    </ShowResult>
  );
}

interface ActionProps extends ButtonLook, Pick<FormProps, "run" | "danger" | "children"> {
  readonly title: ReactNode;
  /** What will follow from it, said before it is confirmed. */
  readonly effect?: ReactNode;
  readonly submit?: string;
  readonly wide?: boolean;
  /** What it edits or decides on. If that changes while it is open, it refuses to write what is now out of date. */
  readonly basis?: unknown;
  onOpen?(): void;
}

/** A button that asks in a dialog, and then writes. An element that `run` returns is shown in place of the form. */
export function Action({
  title,
  effect,
  submit,
  run,
  danger,
  children,
  wide,
  basis,
  onOpen,
  ...button
}: ActionProps): ReactNode {
  const showResult = use(ShowResult);
  const [open, setOpen] = useState<{ basis: unknown; opener: HTMLElement }>();
  const close = (): void => setOpen(undefined);
  const runIfCurrent: typeof run = async (values) => {
    if (JSON.stringify(basis) === JSON.stringify(open?.basis)) return run(values);
    throw new Error("Someone changed this while you had it open, so nothing was saved. Cancel, and open it again.");
  };
  return (
    <>
      <Button
        {...button}
        onPress={({ target }) => {
          onOpen?.();
          setOpen({ basis, opener: target as HTMLElement });
        }}
      />
      {open && (
        <Panel title={title} shape={wide ? "wide" : undefined} onClose={close}>
          <Form
            run={runIfCurrent}
            danger={danger}
            submit={submit ?? button.label}
            onDone={(result) => {
              close();
              if (result) showResult({ title, children: result, opener: open.opener });
            }}
            secondary={<Button label="Cancel" onPress={close} />}
          >
            {effect && <p className="soft">{effect}</p>}
            {children}
          </Form>
        </Panel>
      )}
    </>
  );
}

export function DeleteAction(props: ActionProps): ReactNode {
  return <Action icon={Trash2} iconOnly variant="quiet" danger {...props} />;
}

/** A button that shows more in a panel. */
export function Details({
  title,
  children,
  ...button
}: ButtonLook & Pick<PanelProps, "title" | "children">): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onPress={() => setOpen(true)} />
      {open && (
        <Panel title={title} shape="drawer" onClose={() => setOpen(false)}>
          {children}
        </Panel>
      )}
    </>
  );
}
