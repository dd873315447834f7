import { Component, type ReactNode } from 'react';
import { Failed } from '../ui/states.tsx';

/** A page that cannot be drawn says so, and leaves the menu working. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    const { error } = this.state;
    return error ? <Failed error={error} retry={() => this.setState({ error: undefined })} /> : this.props.children;
  }
}
