import { clsx } from 'clsx'
import { useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import type { Task } from '@shared/model'
import { isWebAddress } from '@shared/preview'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { LostBar } from '@/features/hosts/LostBar'
import { runCommand } from '@/shell/commands/run'
import type { PaneProps } from '@/shell/feature'
import { panes } from '@/shell/layout/pane-controls'
import { useOverlays } from '@/ui/overlays'
import { copySelection } from '@/ui/selection'
import { focusUnasked } from '@/ui/unasked-focus'
import { FindInPage } from './FindInPage'
import { anchorOf, webviewOf } from './PageLayer'
import { PageNotices } from './PageNotices'
import { PageStandIn } from './PageStandIn'
import { Toolbar } from './Toolbar'
import { addressOfPort, portOf } from './address'
import { pageCommandFor } from './follow'
import { useListeners } from './listeners'
import { act, isDrawn, pageOf, reload, showPage, usePages } from './pages'
import { changePreview } from './tabs'
import type { PreviewTab } from './tabs'

/** A port can be open a moment before its server answers. */
const RETRY_DELAYS_MS = [0, 1000, 3000]

/** Loads a page that has failed again once `server`, a process of its task, listens on its port. */
function useRetry(tabId: string, hasFailed: boolean, server: number | undefined): void {
  useEffect(() => {
    if (!hasFailed || server === undefined) return undefined
    const retry = (): unknown => pageOf(tabId)?.state?.isLoading || reload(tabId)
    const timers = RETRY_DELAYS_MS.map((delay) => window.setTimeout(retry, delay))
    return () => timers.forEach(clearTimeout)
  }, [tabId, hasFailed, server])
}

function Preview({ tab, isFocused, task }: PaneProps<PreviewTab> & { task: Held<Task> }): ReactElement {
  const { id } = tab
  const page = usePages((pages) => pages[id])
  const listeners = useListeners(task)
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const root = useRef<HTMLDivElement>(null)
  const stage = useRef<HTMLDivElement>(null)
  const [findRequest, setFindRequest] = useState(0)
  const url = page?.url ?? tab.url
  const drawn = isDrawn(page)
  const server = listeners?.find(({ port }) => port === portOf(url))
  const firstPort = listeners?.[0]?.port
  const hasAddress = tab.url !== ''

  const show = useEffectEvent(() => showPage(id, { taskId: task.id, host: task.host, url: tab.url }))
  useLayoutEffect(() => (hasAddress ? show() : undefined), [hasAddress])
  useEffect(() => {
    if (!hasAddress && firstPort) changePreview(id, { url: addressOfPort(firstPort) })
    else if (url !== tab.url && isWebAddress(url)) changePreview(id, { url })
  }, [id, url, tab.url, hasAddress, firstPort])
  // Not after a crash, or for a page that has closed itself: either may well happen again.
  const hasFailed = page?.problem ? page.id !== undefined : page?.state?.failure?.startsWith('ERR_')
  useRetry(id, hasFailed ?? false, server?.pid)

  const focus = useCallback(() => (isDrawn(pageOf(id)) ? webviewOf(id) : stage.current)?.focus(), [id])
  useLayoutEffect(() => {
    panes.set(id, {
      focus,
      copy: async () => (document.activeElement === webviewOf(id) ? act(id, 'copy') : copySelection()),
      paste: async () => act(id, 'paste'),
      find: () => setFindRequest((count) => count + 1),
    })
    return () => void panes.delete(id)
  }, [id, focus])
  // A click into the toolbar keeps the keyboard where it landed.
  useEffect(() => {
    const { activeElement } = document
    const isInToolbar = activeElement !== stage.current && root.current?.contains(activeElement)
    return isFocused && !hasDialog && !isInToolbar ? focusUnasked(focus) : undefined
  }, [isFocused, hasDialog, focus])
  // A page that comes or goes takes over the keyboard only from what stood in its place.
  useEffect(() => {
    if ([stage.current, webviewOf(id)].includes(document.activeElement as HTMLElement)) focus()
  }, [id, drawn, focus])

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') act(id, 'stopPicking')
    const command = pageCommandFor(event)
    if (!command) return
    event.preventDefault()
    runCommand(command)
  }

  return (
    <div ref={root} data-preview={id} className="flex h-full flex-col" onKeyDown={onKeyDown}>
      <Toolbar tab={tab} page={page} onNavigate={focus} />
      <LostBar host={task.host} consequence="This page is out of date, and cannot reach its server." />
      {page && <PageNotices tabId={id} page={page} listeners={listeners} />}
      <div className="relative flex min-h-0 flex-1 justify-center bg-panel">
        {page?.state?.isPicking && (
          // Over the page, which must not move as it is pointed at.
          <p
            role="status"
            className="floating pointer-events-none absolute bottom-3 z-20 mx-3 px-3 py-1.5 text-xs"
          >
            Click an element, or Tab to it and press Enter. <span className="text-faint">Esc cancels.</span>
          </p>
        )}
        {findRequest > 0 && drawn && (
          <FindInPage
            tabId={id}
            request={findRequest}
            onClose={() => {
              setFindRequest(0)
              focus()
            }}
          />
        )}
        <div
          ref={stage}
          role="group"
          aria-label="Page"
          tabIndex={drawn ? 0 : -1}
          style={{ anchorName: anchorOf(id) }}
          className={clsx(
            'overflow-y-auto bg-canvas outline-none',
            tab.isPhoneWidth ? 'w-[390px] max-w-full ring ring-line' : 'w-full',
          )}
          onFocus={({ target }) => target === stage.current && drawn && focus()}
        >
          {!drawn && <PageStandIn tab={tab} task={task} page={page} listeners={listeners} />}
        </div>
      </div>
    </div>
  )
}

export function PreviewPane({ tab, isFocused }: PaneProps<PreviewTab>): ReactElement | undefined {
  const task = useEngine((state) => state.tasks[tab.taskId])
  return task && <Preview tab={tab} isFocused={isFocused} task={task} />
}
