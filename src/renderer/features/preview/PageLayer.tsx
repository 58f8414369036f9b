import { clsx } from 'clsx'
import { useEffect, useRef } from 'react'
import type { ReactElement } from 'react'
import { BLANK_PAGE, partitionOf } from '@shared/preview'
import { useDrag } from '@/shell/layout/drag'
import { changePage, isDrawn, navigate, pageOf, usePages } from './pages'
import type { Page } from './pages'

type Webview = HTMLElement & { getWebContentsId(): number }

/** A pane marks the place of its page with this CSS anchor. */
export const anchorOf = (tabId: string): string => `--${tabId}`

export const webviewOf = (tabId: string): HTMLElement | null =>
  document.querySelector(`[data-page="${tabId}"] webview`)

/** The page is elsewhere in the document, so Tab is led back to its pane. */
function WayOut({ tabId, to }: { tabId: string; to: 0 | -1 }): ReactElement {
  const controls = (): HTMLElement[] => [
    ...document.querySelectorAll<HTMLElement>(`[data-preview="${tabId}"] :is(button, input)`),
  ]
  return <span tabIndex={0} onFocus={() => controls().at(to)?.focus()} />
}

function PageView({ tabId, page }: { tabId: string; page: Page }): ReactElement {
  const view = useRef<Webview>(null)
  const isDragging = useDrag((state) => state.tab !== undefined)
  useEffect(() => {
    const webview = view.current
    const gone = new AbortController()
    function start(): void {
      changePage(tabId, { id: webview?.getWebContentsId() })
      void navigate(tabId, pageOf(tabId)?.url ?? '')
    }
    webview?.addEventListener('dom-ready', start, { once: true, signal: gone.signal })
    return () => gone.abort()
  }, [tabId, page.generation])

  return (
    <div
      data-page={tabId}
      // Without a box a page keeps its size, and so its place. One that is not drawn yet is laid out all the same.
      hidden={page.hiddenAt !== undefined && page.id !== undefined}
      style={{ positionAnchor: anchorOf(tabId) }}
      className={clsx(
        'fixed top-[anchor(top)] left-[anchor(left)] z-1 h-[anchor-size(height)] w-[round(down,anchor-size(width),1px)]',
        // The window hears nothing of a pointer that is over a page, which menus and drags need to.
        '[body:has([role=menu])_&]:pointer-events-none',
        '[body:has([data-separator=active])_&]:pointer-events-none',
        isDragging && 'pointer-events-none',
        (!isDrawn(page) || page.hiddenAt !== undefined) && 'invisible',
      )}
    >
      <WayOut tabId={tabId} to={-1} />
      <webview
        key={page.generation}
        ref={view}
        src={BLANK_PAGE}
        partition={partitionOf(page.taskId)}
        className="size-full outline-none"
      />
      <WayOut tabId={tabId} to={0} />
    </div>
  )
}

/** Every live page, each laid over its pane. Menus, dialogs and toasts lie over these in turn. */
export function PageLayer(): ReactElement[] {
  return Object.entries(usePages()).map(([tabId, page]) => <PageView key={tabId} tabId={tabId} page={page} />)
}
