import { commandForKey } from '@shared/bindings'
import { pressedChord } from '@shared/chords'
import type { KeyPress } from '@shared/chords'
import type { CommandId } from '@shared/commands'
import { pageKeysOn } from '@shared/preview'
import type { PageEvent } from '@shared/preview'
import { isAllConnected } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { currentBindings } from '@/shell/commands/bindings'
import { canRun, runCommand } from '@/shell/commands/run'
import { activateTab } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { desktop } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import { pruneStore } from '@/ui/pruned'
import { bridge } from './bridge'
import { changePage, navigate, pageOf, takeState, usePages } from './pages'
import { previewsIn, taskOf } from './tabs'

/** What a key means in a preview, unless it is one of Muster's own that applies. */
export function pageCommandFor(press: KeyPress): CommandId | undefined {
  const own = commandForKey(press, currentBindings())
  return own && canRun(own) ? undefined : pageKeysOn(desktop.platform)[pressedChord(press) ?? '']
}

function receive(id: number, event: PageEvent): void {
  const [tabId] = Object.entries(usePages.getState()).find(([, page]) => page.id === id) ?? []
  if (!tabId) return
  if (event.type === 'state') takeState(tabId, event.state)
  else if (event.type === 'pressed') activateTab(tabId)
  else if (event.type === 'leads') void navigate(tabId, event.url)
  else if (event.type === 'closed')
    changePage(tabId, { id: undefined, state: undefined, problem: 'The page has closed itself.' })
  else {
    const command = pageCommandFor(event.press)
    if (command) runCommand(command)
    else window.dispatchEvent(new KeyboardEvent('keydown', event.press))
  }
}

function dropClosedPages(): void {
  pruneStore(usePages, (tabId) => {
    const task = taskOf(pageOf(tabId) ?? { taskId: '' })
    const layouts = Object.values(useWorkspace.getState().layouts)
    return task?.archived === false && layouts.flatMap(previewsIn).some(({ id }) => id === tabId)
  })
}

const forget = (taskId: string): void => attempt(() => bridge.call('forget', taskId))

function forgetDeleted({ tasks, hosts }: EngineState, before: EngineState): void {
  if (tasks === before.tasks) return
  for (const { id, host } of Object.values(before.tasks))
    if (!tasks[id] && hosts[host]?.isConnected) forget(id)
}

/** For tasks that were deleted while no window was open. A host that is not heard may still have its own. */
function forgetEarlier(): void {
  const unsubscribe = useEngine.subscribe(check)
  function check(): void {
    if (!isAllConnected(useEngine.getState())) return
    unsubscribe()
    attempt(async () => {
      for (const taskId of await bridge.call('stored')) if (!taskOf({ taskId })) forget(taskId)
    })
  }
  check()
}

export function followPages(): void {
  const bind = (): void => attempt(() => bridge.call('bind', currentBindings()))
  bind()
  bridge.onEvent(receive)
  useWorkspace.subscribe(dropClosedPages)
  useEngine.subscribe((now, before) => {
    dropClosedPages()
    forgetDeleted(now, before)
    if (currentBindings(now) !== currentBindings(before)) bind()
  })
  forgetEarlier()
}
