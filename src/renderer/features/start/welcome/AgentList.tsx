import { RefreshCw } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ProviderInfo } from '@shared/model'
import { refreshProviders } from '@/engine/connection'
import { localHost } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { Button } from '@/ui/Button'
import { CopyableCommand } from '@/ui/CopyableCommand'
import { Notice } from '@/ui/Notice'
import { StateIcon } from '@/ui/StateIcon'
import { useAction } from '@/ui/use-action'

function AgentRow({ name, installed, version, problem, install }: ProviderInfo): ReactElement {
  return (
    <li aria-label={name} className="border-b px-3 last:border-b-0">
      <div className="flex h-10 items-center gap-2.5">
        <StateIcon look={!installed ? 'idle' : problem ? 'failed' : 'done'} />
        <span className="shrink-0 font-medium">{name}</span>
        <span className="mr-auto shrink-0 text-xs text-faint">
          {installed ? 'Installed' : 'Not installed'}
        </span>
        {installed ? (
          <span className="text-xs text-faint tabular-nums">{version}</span>
        ) : (
          install && <CopyableCommand command={install} />
        )}
      </div>
      {installed && problem && (
        <p className="pb-2.5 pl-6 text-xs wrap-anywhere text-bad select-text">{problem}</p>
      )}
    </li>
  )
}

/** Which agents are on this machine, and how to get the rest. */
export function AgentList(): ReactElement {
  const { providers, environmentProblem } = useEngine(localHost)
  const { run, isRunning, error } = useAction()
  return (
    <section className="flex flex-col gap-2">
      <div className="flex items-center justify-between">
        <h2 className="font-medium text-soft">Agents on this machine</h2>
        <Button look="quiet" className="font-normal" onClick={() => run(() => refreshProviders())}>
          <RefreshCw />
          {isRunning ? 'Checking…' : 'Check again'}
        </Button>
      </div>
      {(error ?? environmentProblem) && <Notice kind="warning">{error ?? environmentProblem}</Notice>}
      <ul className="rounded-lg border bg-panel">
        {providers
          ?.filter(({ kind, installed, isUntested }) => kind === 'agent' && (installed || !isUntested))
          .map((provider) => <AgentRow key={provider.id} {...provider} />) ?? (
          <li className="px-3 py-7 text-center text-faint">Looking for agents…</li>
        )}
      </ul>
    </section>
  )
}
