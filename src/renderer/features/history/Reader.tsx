import { Download, Link } from 'lucide-react'
import type { ReactElement } from 'react'
import { engineOf } from '@/engine/connection'
import { shortPath, useProviders } from '@/engine/selectors'
import { WorkingFolder } from '@/features/agents/chat/items/paths'
import { runCommand } from '@/shell/commands/run'
import { Button, IconButton } from '@/ui/Button'
import { Tooltip } from '@/ui/Tooltip'
import { useRefreshed } from '@/ui/use-refreshed'
import { Facts } from './Facts'
import { Mirrored } from './Mirrored'
import { choicesFor } from './choices'
import type { Details } from './choices'
import { keyOf } from './listing'
import { hitKey } from './rows'
import type { Opened } from './store'
import { useRuntimeState, useWatch } from './watch'

function Heading({ host, details }: { host: string; details: Details }): ReactElement {
  const { transcript, sessionId } = details
  const provider = useProviders(host).find(({ id }) => id === transcript.locator.provider)
  const { safest, resumeRefusal, forkRefusal, caution } = choicesFor(details, provider)
  const ways = [
    { way: 'resume', label: sessionId ? 'Go to session' : 'Resume…', refusal: resumeRefusal },
    { way: 'fork', label: 'Fork…', refusal: forkRefusal },
    { way: 'handOff', label: 'Hand off…', refusal: undefined },
  ] as const
  return (
    <>
      <h2 title={transcript.title} className="truncate text-base font-semibold select-text">
        {transcript.title}
      </h2>
      <Facts host={host} transcript={transcript} place={shortPath(transcript.cwd, host)} />
      <div className="mt-2 flex flex-wrap items-center gap-2">
        {ways.map(({ way, label, refusal }) => (
          <Tooltip key={way} isOff={!refusal} content={() => refusal}>
            <Button
              look={way === safest ? 'primary' : 'plain'}
              aria-disabled={refusal ? true : undefined}
              onClick={() => runCommand(`session.${way}`)}
            >
              {label}
            </Button>
          </Tooltip>
        ))}
        <IconButton
          label="Export as Markdown"
          className="ml-auto"
          onClick={() => runCommand('session.export')}
        >
          <Download />
        </IconButton>
        <IconButton label="Copy link" onClick={() => runCommand('session.copyConversationLink')}>
          <Link />
        </IconButton>
      </div>
      {(resumeRefusal ?? caution) && <p className="mt-1.5 text-xs text-soft">{resumeRefusal ?? caution}</p>}
    </>
  )
}

/** The opened conversation, under what can be done with it. */
export function Reader({ opened }: { opened: Opened }): ReactElement {
  const { host, locator, found } = opened
  const revision = `${useWatch(host)} ${useRuntimeState(host, locator)}`
  const { value, error } = useRefreshed(`${host} ${keyOf(locator)}`, revision, async () =>
    engineOf({ host }).call('transcripts.get', { locator }),
  )
  return (
    <>
      {(value ?? !error) && (
        <div className="flex min-h-26 shrink-0 flex-col gap-0.5 border-b px-4 py-3">
          {value && <Heading host={host} details={value} />}
          {error && <p className="mt-1.5 text-xs wrap-anywhere text-warn">{error}</p>}
        </div>
      )}
      <WorkingFolder value={value?.transcript.cwd ?? ''}>
        <Mirrored
          key={`${host} ${hitKey({ locator, index: found?.index })} ${found?.words.join()}`}
          opened={opened}
        />
      </WorkingFolder>
    </>
  )
}
