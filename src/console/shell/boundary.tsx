import { Component, type ReactNode } from "react";
import { Failure } from "../ui/states.js";

/** Keeps the masthead when a page fails, as when its script has gone since the server was upgraded. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  render(): ReactNode {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
