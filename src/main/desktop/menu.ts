import { isDeepStrictEqual } from 'node:util'
import { Menu } from 'electron'
import { bindingsOf } from '@shared/bindings'
import type { Bindings, WrittenKeys } from '@shared/bindings'
import type { CommandId } from '@shared/commands'
import type { EngineSource } from './engine-source'
import { menuTemplate } from './menu-template'

/** Installs the menu, and again whenever the user changes a key. */
export function installMenu(source: EngineSource, run: (command: CommandId) => void): void {
  let shown: Bindings | undefined
  function show(keys: WrittenKeys): void {
    const bindings = bindingsOf(keys, process.platform)
    if (isDeepStrictEqual(bindings, shown)) return
    shown = bindings
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(process.platform, bindings, run)))
  }

  show({})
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
