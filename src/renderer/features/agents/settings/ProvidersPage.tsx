import { Plus, RefreshCw } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import { refreshProviders } from '@/engine/connection'
import { localHost, useProviders } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Notice } from '@/ui/Notice'
import { useAction } from '@/ui/use-action'
import { AgentForm } from './AgentForm'
import { ProviderCard } from './ProviderCard'

export function ProvidersPage(): ReactElement {
  const agents = useProviders()
    .filter(({ kind }) => kind === 'agent')
    .sort((a, b) => Number(b.installed) - Number(a.installed))
  const environmentProblem = useEngine((state) => localHost(state).environmentProblem)
  const [round, setRound] = useState(0)
  const [isAdding, setAdding] = useState(false)
  const { run, isRunning, error } = useAction()
  if (isAdding) return <AgentForm onClose={() => setAdding(false)} />

  return (
    <div className="flex flex-col gap-2 py-3">
      <div className="flex justify-end gap-2">
        <Button look="quiet" onClick={() => run(() => refreshProviders().then(() => setRound(round + 1)))}>
          <RefreshCw />
          {isRunning ? 'Checking…' : 'Check again'}
        </Button>
        <Button onClick={() => setAdding(true)}>
          <Plus />
          Add your own
        </Button>
      </div>
      {(error ?? environmentProblem) && <Notice kind="warning">{error ?? environmentProblem}</Notice>}
      <ul>
        {agents.map((provider) => (
          <ProviderCard key={provider.id} provider={provider} round={round} />
        ))}
      </ul>
    </div>
  )
}
