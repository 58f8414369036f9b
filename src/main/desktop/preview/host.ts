import type { WebContents, WebPreferences } from 'electron'
import { z } from 'zod'
import type { Bindings } from '@shared/bindings'
import { messageOf } from '@shared/errors'
import { BLANK_PAGE, PREVIEW_CALL_CHANNEL, PREVIEW_EVENT_CHANNEL } from '@shared/preview'
import type { PreviewCalls } from '@shared/preview'
import { Guest } from './guest'
import { forgetTask, openPartition, storedTasks } from './partitions'

const GUEST_PREFERENCES: WebPreferences = {
  sandbox: true,
  contextIsolation: true,
  webSecurity: true,
  nodeIntegration: false,
  nodeIntegrationInSubFrames: false,
  nodeIntegrationInWorker: false,
  webviewTag: false,
  spellcheck: false,
  safeDialogs: true,
  // Or a page without a background would have none in its screenshot.
  transparent: false,
  disableHtmlFullscreenWindowResize: true,
  // A dev server's reload must not take the keyboard from a terminal.
  focusOnNavigation: false,
}

const page = z.int()
const ARGUMENTS: Record<keyof PreviewCalls, z.ZodType<unknown[]>> = {
  load: z.tuple([page, z.string(), z.boolean()]),
  act: z.tuple([page, z.string()]),
  find: z.tuple([page, z.string(), z.int()]),
  capture: z.tuple([page]),
  pick: z.tuple([page]),
  bind: z.tuple([z.record(z.string(), z.string())]),
  stored: z.tuple([]),
  forget: z.tuple([z.string()]),
}

/** Lets one window show previews. Whatever its `<webview>` asks for, a page gets a task's partition and no privilege. */
export function hostPreviews(window: WebContents): void {
  const guests = new Map<number, Guest>()
  let bindings: Bindings = {}

  window.on('will-attach-webview', (event, preferences, { src, partition = '' }) => {
    if (src !== BLANK_PAGE || !openPartition(partition)) return event.preventDefault()
    for (const name of Object.keys(preferences)) Reflect.deleteProperty(preferences, name)
    // Popups are let through to the handler that refuses them, so that the user hears of them.
    Object.assign(preferences, GUEST_PREFERENCES, { partition, disablePopups: false })
  })
  window.on('did-attach-webview', (_, contents) => {
    const { id } = contents
    const guest = new Guest(contents, {
      bindings: () => bindings,
      tell: (event) => window.isDestroyed() || window.send(PREVIEW_EVENT_CHANNEL, id, event),
    })
    guests.set(id, guest)
    contents.once('destroyed', () => guests.delete(id))
  })

  function guestOf(id: number): Guest {
    const guest = guests.get(id)
    if (!guest) throw new Error('That preview has been closed.')
    return guest
  }
  const calls: PreviewCalls = {
    load: async (id, url, isForwarded) => guestOf(id).load(url, isForwarded),
    act: async (id, action) => guests.get(id)?.act(action),
    find: async (id, query, step) => guests.get(id)?.find(query, step),
    capture: (id) => guestOf(id).capture(),
    pick: (id) => guestOf(id).pick(),
    bind: async (chosen) => void (bindings = chosen),
    stored: storedTasks,
    forget: forgetTask,
  }
  // A window's own channel hears nothing from any other page.
  window.ipc.handle(PREVIEW_CALL_CHANNEL, async (_, name: keyof PreviewCalls, ...args: unknown[]) => {
    try {
      if (!Object.hasOwn(ARGUMENTS, name) || !ARGUMENTS[name].safeParse(args).success)
        throw new Error('That is not a preview call.')
      return { result: await Reflect.apply(calls[name], undefined, args) }
    } catch (error) {
      return { problem: messageOf(error) }
    }
  })
}
