import { Component, useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { messageOf } from '@shared/errors'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { copyDiagnostics } from './diagnostics'

export function Trouble({ error }: { error: unknown }): ReactElement {
  const [outcome, setOutcome] = useState<string>()
  const copy = (): void =>
    void copyDiagnostics(error)
      .then(() => 'Copied.', messageOf)
      .then(setOutcome)
  return (
    <Empty title="The window ran into a problem" text={`Your agents are still running. ${messageOf(error)}`}>
      <div className="title-bar fixed inset-x-0 top-0 h-11" />
      <Button look="primary" onClick={() => location.reload()}>
        Reload window
      </Button>
      <Button onClick={copy}>Copy Diagnostics</Button>
      <p role="status" className="h-5 w-full text-soft">
        {outcome}
      </p>
    </Empty>
  )
}

export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {}

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error }
  }

  override render(): ReactNode {
    return 'error' in this.state ? <Trouble error={this.state.error} /> : this.props.children
  }
}
