import { isDeepStrictEqual } from 'node:util'
import { Menu } from 'electron'
import { bindingsOf } from '@shared/bindings'
import type { Bindings, WrittenKeys } from '@shared/bindings'
import { CALL_OFF_QUIT, QUIT_IS_WAITING } from '@shared/windows'
import type { EngineSource } from './engine-source'
import { menuTemplate } from './menu-template'
import type { RunCommand } from './menu-template'
import type { Quitting } from './quitting'

/** Installs the menu, and again whenever the user changes a key. A quit that waits has a menu of its own. */
export function installMenu(source: EngineSource, quitting: Quitting, run: RunCommand): void {
  let shown: Bindings | undefined
  function draw(): void {
    if (!shown) return
    const waiting = {
      label: QUIT_IS_WAITING,
      submenu: [{ id: 'quit.callOff', label: CALL_OFF_QUIT, click: () => quitting.callOff() }],
    }
    const menus = [...menuTemplate(process.platform, shown, run), ...(quitting.isWaiting ? [waiting] : [])]
    Menu.setApplicationMenu(Menu.buildFromTemplate(menus))
  }
  function show(keys: WrittenKeys): void {
    const bindings = bindingsOf(keys, process.platform)
    if (isDeepStrictEqual(bindings, shown)) return
    shown = bindings
    draw()
  }

  show({})
  quitting.waitingChanged.on(draw)
  source.attached.on(({ client }) => {
    const refresh = (): void =>
      void client.call('settings.get', {}).then(
        ({ settings }) => show(settings.keys),
        // The engine has gone, and the next one is asked in its turn.
        () => undefined,
      )
    client.on('event', ({ type }) => type === 'settings.updated' && refresh())
    refresh()
  })
}
