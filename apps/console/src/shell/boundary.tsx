import { Component, type ReactNode } from "react";
import { Page } from "../ui/layout.tsx";
import { Failure } from "../ui/states.tsx";

/** Keeps a fault in one page from blanking the whole console. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Page title="This page failed">
        <Failure error={this.state.error} retry={() => location.reload()} />
      </Page>
    );
  }
}
