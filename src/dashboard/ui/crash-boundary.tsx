import { Component, type ReactNode } from 'react'
import { Page, Problem } from './page.js'

export class CrashBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError = (error: Error) => ({ error })

  override render() {
    if (!this.state.error) return this.props.children
    const reload = (
      <button className="button primary" onClick={() => location.reload()}>
        Reload
      </button>
    )
    return (
      <Page title="This page could not be shown" actions={reload}>
        <Problem error={this.state.error} />
      </Page>
    )
  }
}
