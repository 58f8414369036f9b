import type { ReactElement } from 'react'
import type { ProviderContext, ProviderInfo } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { shortPath, useSetting } from '@/engine/selectors'
import { LOCAL } from '@/engine/store'
import { join, split } from '@/engine/words'
import { SavedText } from '@/shell/settings/fields'
import { saveSettings } from '@/shell/settings/save'
import { Button } from '@/ui/Button'
import { CopyableCommand } from '@/ui/CopyableCommand'
import { StateIcon } from '@/ui/StateIcon'
import { attempt } from '@/ui/overlays'
import { useLoaded } from '@/ui/use-loaded'

function summarise({ models, defaultModel, primaryAgent, signedIn }: ProviderContext): string {
  const levels = [...new Set(models.flatMap(({ reasoning = [] }) => reasoning))]
  return [
    signedIn && 'Signed in',
    plural(models.length, 'model'),
    defaultModel && `default ${defaultModel}`,
    primaryAgent && `agent ${primaryAgent}`,
    levels.length > 0 && `reasoning ${levels.join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ')
}

/** One agent: where it is, what it offers, and what is wrong with it. A new `round` asks it again. */
export function ProviderCard({ provider, round }: { provider: ProviderInfo; round: number }): ReactElement {
  const { id, name, installed, path, version, install, signIn, canProbe, isUntested, outdated } = provider
  const [configured, agents] = [useSetting('providers'), useSetting('agents')]
  const isProbed = installed && canProbe
  const { value: probe, error } = useLoaded(`${path} ${round}`, async () =>
    isProbed ? engineOf().call('providers.probe', { provider: id }) : undefined,
  )
  const isMisplaced = !installed && configured[id]?.path !== undefined
  const problem = installed || isMisplaced ? (provider.problem ?? probe?.problem ?? error) : undefined
  const isSignedOut = probe?.context?.signedIn === false
  const save = (changes: { path?: string; args?: string[] }): Promise<void> =>
    saveSettings({ providers: { ...configured, [id]: { ...configured[id], ...changes } } })

  return (
    <li aria-label={name} className="border-b py-2 text-xs last:border-b-0">
      <div className="flex min-h-6 items-center gap-x-2 phone:flex-wrap">
        <StateIcon
          look={problem ? 'failed' : isSignedOut || outdated ? 'waiting' : installed ? 'done' : 'idle'}
        />
        <span className="shrink-0 text-sm font-medium">{name}</span>
        {isUntested && <span className="rounded bg-selected px-1.5 text-soft">Untested</span>}
        <span className="mr-auto shrink-0 text-faint">{installed ? version : 'Not installed'}</span>
        {!installed && install && <CopyableCommand command={install} />}
        {agents.some((agent) => agent.id === id) && (
          <Button
            look="quiet"
            className="h-6"
            onClick={() => attempt(() => saveSettings({ agents: agents.filter((agent) => agent.id !== id) }))}
          >
            Remove
          </Button>
        )}
      </div>
      <div className="flex flex-col gap-1.5 pl-5.5 not-empty:mt-1 not-empty:mb-1">
        {problem && (
          <p className="wrap-anywhere text-bad select-text">
            {problem} {installed && 'Run it in a terminal to see what it says, or reinstall it.'}
          </p>
        )}
        {outdated && (
          <p className="flex flex-wrap items-center gap-x-2 text-warn">
            Older than {outdated.oldestTested}, the oldest tested release.{' '}
            {outdated.upgrade && (
              <>
                Run <CopyableCommand command={outdated.upgrade} />
              </>
            )}
          </p>
        )}
        {isProbed && !probe && !problem && <p className="text-faint">Asking for its models…</p>}
        {probe?.context && !isSignedOut && <p className="text-soft">{summarise(probe.context)}</p>}
        {isSignedOut && (
          <p className="flex items-center gap-2 text-warn">
            Not signed in.{' '}
            {signIn && (
              <>
                Run <CopyableCommand command={signIn} />
              </>
            )}
          </p>
        )}
        {(installed || isMisplaced) && (
          <div className="flex gap-2 phone:flex-col">
            <SavedText
              label={`${name} executable`}
              className="h-7 font-mono text-xs"
              value={configured[id]?.path ?? ''}
              placeholder={path && shortPath(path, LOCAL)}
              onSave={(text) => save({ path: text || undefined })}
            />
            <SavedText
              label={`${name} arguments`}
              className="h-7 font-mono text-xs"
              value={join(configured[id]?.args ?? [])}
              placeholder="Arguments for every launch"
              onSave={async (text) => save({ args: split(text) })}
            />
          </div>
        )}
      </div>
    </li>
  )
}
