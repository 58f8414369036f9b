import type { Capture } from '@shared/preview'
import { hasFiles } from '@/engine/checkout'
import { given, taskThat } from '@/shell/commands/resolvers'
import type { Commands, Resolver } from '@/shell/feature'
import { activateTab } from '@/shell/navigation'
import { closeDialog, openDialog } from '@/ui/overlays'
import { SendDialog } from './SendDialog'
import { asOnHost } from './address'
import { bridge } from './bridge'
import { act, isDrawn, openExternally, pageOf, reload } from './pages'
import type { Page } from './pages'
import { changePreview, openPreview, previewInView } from './tabs'

type Drawn = Page & { id: number; tabId: string }

/** Applies to the preview in view, if its page fits. */
const onPage = (fits: (page: Page) => unknown, run: (page: Drawn) => unknown): Resolver =>
  given(() => {
    const tabId = previewInView()?.id ?? ''
    const page = pageOf(tabId)
    return page?.id !== undefined && page.hiddenAt === undefined && fits(page)
      ? { ...page, id: page.id, tabId }
      : undefined
  }, run)

/** The agent knows its server by the address that it has on its own machine. */
function offer({ taskId, origins }: Page, capture: Capture): void {
  const onHost = (text: string): string =>
    Object.entries(origins).reduce((all, [here, there]) => all.replaceAll(`${here}/`, `${there}/`), text)
  const errors = capture.errors.map((error) => ({
    ...error,
    text: onHost(error.text),
    source: error.source && onHost(error.source),
  }))
  openDialog(
    <SendDialog taskId={taskId} capture={{ ...capture, url: asOnHost(capture.url, origins), errors }} />,
  )
}

async function pick(page: Drawn): Promise<void> {
  activateTab(page.tabId)
  const capture = await bridge.call('pick', page.id)
  if (capture) offer(page, capture)
}

function editAddress({ id }: { id: string }): void {
  closeDialog()
  // The pane takes the keyboard back from a dialog first.
  setTimeout(() => document.querySelector<HTMLElement>(`[data-preview="${id}"] form input`)?.focus())
}

export const PREVIEW_RESOLVERS = {
  'preview.open': given(taskThat(hasFiles), openPreview),
  'preview.send': onPage(isDrawn, async (page) => offer(page, await bridge.call('capture', page.id))),
  'preview.pick': onPage(isDrawn, pick),
  'preview.reload': given(previewInView, ({ id }) => reload(id)),
  'preview.back': onPage(
    ({ state }) => state?.canGoBack,
    ({ tabId }) => act(tabId, 'back'),
  ),
  'preview.forward': onPage(
    ({ state }) => state?.canGoForward,
    ({ tabId }) => act(tabId, 'forward'),
  ),
  'preview.address': given(previewInView, editAddress),
  'preview.phone': given(previewInView, ({ id, isPhoneWidth }) =>
    changePreview(id, { isPhoneWidth: !isPhoneWidth }),
  ),
  'preview.devTools': onPage(isDrawn, ({ tabId }) => act(tabId, 'devTools')),
  'preview.external': onPage(Boolean, (page) => openExternally(page, page.url)),
} satisfies Commands
