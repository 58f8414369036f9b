import { MusterError } from '@shared/errors'
import { parseLink } from '@shared/links'
import type { Link } from '@shared/links'
import type { Project, Session } from '@shared/model'
import { oneLine } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { hasAnswered } from '@/engine/has-answered'
import { onHost } from '@/engine/host-names'
import { hostNames } from '@/engine/selectors'
import { LOCAL, useEngine } from '@/engine/store'
import { showSession } from '@/features/agents/sessions/navigation'
import { showConversation } from '@/features/history/store'
import { runCommand } from '@/shell/commands/run'
import { focusPane } from '@/shell/layout/pane-controls'
import { showWorkspace } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { closeDialog, openDialog } from '@/ui/overlays'
import { gridOf, gridSession } from '../board/grid-store'
import { LinkedTaskDialog } from './LinkedTaskDialog'

let linksOpened = 0

function projectAt(path: string | undefined, host: string): Project | undefined {
  const { hosts, projects } = useEngine.getState()
  const { userHome = '~', platform } = hosts[host]?.info ?? {}
  function comparable(folder: string): string {
    const whole = folder.replace(/^~(?=$|[\\/])/, () => userHome)
    return (platform === 'win32' ? whole.replaceAll('\\', '/').toLowerCase() : whole).replace(/\/$/, '')
  }
  const there = Object.values(projects).filter((own) => own.host === host)
  if (path === undefined) return host === LOCAL ? undefined : there[0]
  return there.find((own) => comparable(own.path) === comparable(path))
}

function fillInTask({
  project: folder,
  provider,
  prompt = '',
  host = LOCAL,
}: Extract<Link, { kind: 'new' }>): void {
  if (Object.keys(useEngine.getState().projects).length === 0)
    throw new Error('That link is for a new task, which needs a project. Add one, then open the link again.')
  const project = projectAt(folder, host)
  openDialog(
    <LinkedTaskDialog
      key={linksOpened++}
      prompt={prompt}
      provider={provider}
      projectId={project?.id}
      unknownFolder={project || (!folder && host === LOCAL) ? undefined : onHost(folder ?? 'a folder', host)}
    />,
  )
}

async function showTranscript({
  provider,
  id,
  host = LOCAL,
}: Extract<Link, { kind: 'transcript' }>): Promise<void> {
  const { transcript } = await engineOf({ host })
    .call('transcripts.get', { locator: { provider, id } })
    .catch((error: unknown) => {
      const isMissing = error instanceof MusterError && error.kind === 'not_found'
      throw isMissing ? new Error('The transcript in that link was not found.') : error
    })
  closeDialog()
  showConversation({ host, locator: transcript.locator })
}

/** A grid that has it in view stays. */
function show(workspace: string, session: Session | undefined): void {
  const isInGrid = useWorkspace.getState().view === 'grid' && gridOf().includes(workspace)
  const cell = isInGrid ? gridSession(useEngine.getState(), workspace) : undefined
  if (cell && (!session || session.id === cell.id)) {
    useWorkspace.setState({ gridFocus: workspace })
    focusPane(cell.id)
  } else if (session) showSession(session)
  else showWorkspace(workspace)
}

/** Shows what a link points to, or throws a sentence that says why not. It never starts anything. */
export async function openLink(text: string): Promise<void> {
  const link = parseLink(text)
  const { host = LOCAL } = link
  if (!hostNames().includes(host) || !(await hasAnswered(host)))
    throw new Error(`That link is for the host "${oneLine(host, 60)}", which Muster is not connected to.`)
  const { sessions, tasks } = useEngine.getState()
  if (link.kind === 'new') return fillInTask(link)
  if (link.kind === 'transcript') return showTranscript(link)
  if (link.kind === 'report') {
    closeDialog()
    return runCommand('go.report')
  }

  // Not by key, which would find "constructor".
  const isLinked = ({ id }: { id: string }): boolean => id === link.id
  const session = link.kind === 'session' ? Object.values(sessions).find(isLinked) : undefined
  if (link.kind === 'session' && !session)
    throw new Error('That session was not found. It may have been closed.')
  if (link.kind === 'task' && !Object.values(tasks).some(isLinked))
    throw new Error('That task was not found. It may have been deleted.')
  closeDialog()
  // Once a dialog has let go of the keyboard. The pane of an ended session offers to resume it.
  setTimeout(() => show(session?.taskId ?? link.id, session))
}
