import { engineOf } from '@/engine/connection'
import { isHere, onHost } from '@/engine/host-names'
import { shortPath } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { focusedSession, showSession } from '@/features/agents/sessions/navigation'
import { desktop } from '@/ui/desktop'
import { openDialog, toast } from '@/ui/overlays'
import { ContinueDialog } from './ContinueDialog'
import { ExportDialog } from './ExportDialog'
import { HandOffDialog } from './HandOffDialog'
import { choicesFor } from './choices'
import type { Choices, Details } from './choices'
import type { Subject } from './store'

export const SEARCH_FIELD_ID = 'history-search'

export function focusSearch(): void {
  document.querySelector<HTMLInputElement>(`#${SEARCH_FIELD_ID}`)?.select()
}

/** Asked afresh for each action, since another program may have opened it meanwhile. */
async function inspect({ host, locator }: Subject): Promise<{ details: Details; choices: Choices }> {
  const details = await engineOf({ host }).call('transcripts.get', { locator })
  const provider = useEngine.getState().hosts[host]?.providers?.find(({ id }) => id === locator.provider)
  return { details, choices: choicesFor(details, provider) }
}

export async function resume(subject: Subject): Promise<void> {
  const { details, choices } = await inspect(subject)
  const session = useEngine.getState().sessions[details.sessionId ?? '']
  if (session) return showSession(session)
  if (choices.resumeRefusal) throw new Error(choices.resumeRefusal)
  openDialog(<ContinueDialog how="resume" host={subject.host} details={details} choices={choices} />)
}

export async function fork(subject: Subject): Promise<void> {
  const { details, choices } = await inspect(subject)
  if (choices.forkRefusal) throw new Error(choices.forkRefusal)
  openDialog(<ContinueDialog how="fork" host={subject.host} details={details} choices={choices} />)
}

export async function handOff({ host, locator }: Subject): Promise<void> {
  const focused = focusedSession()
  const [{ details }, { text }] = await Promise.all([
    inspect({ host, locator }),
    engineOf({ host }).call('transcripts.brief', { locator }),
  ])
  const session = focused ?? useEngine.getState().sessions[details.sessionId ?? '']
  openDialog(<HandOffDialog host={host} details={details} brief={text} ownTaskId={session?.taskId} />)
}

export async function exportMarkdown({ host, locator }: Subject): Promise<void> {
  async function save(path: string): Promise<void> {
    await engineOf({ host }).call('transcripts.export', { locator, path })
    toast(`Saved as ${onHost(shortPath(path, host), host)}.`)
  }
  if (!isHere(host)) return openDialog(<ExportDialog host={host} id={locator.id} onSave={save} />)
  const { details } = await inspect({ host, locator })
  const path = await desktop.chooseMarkdownFile(details.transcript.title)
  if (path) await save(path)
}
