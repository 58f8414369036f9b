import { ChevronRight, Menu as MenuIcon } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import { Fragment, useEffect, useRef } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { MENUS } from '@shared/command-spec'
import { TITLE_BAR_HEIGHT } from '@shared/windows'
import { IconButton } from '@/ui/Button'
import { attempt } from '@/ui/overlays'
import { focusWhatWaited } from '@/ui/unasked-focus'
import { entriesOf } from './app-menu-entries'
import type { MenuName } from './app-menu-entries'
import { useAppMenu } from './app-menu-store'

const LIST = 'floating max-h-(--radix-popper-available-height) overflow-y-auto p-1'
const CLEAR_OF_CONTROLS = { top: TITLE_BAR_HEIGHT - 8, right: 8, bottom: 8, left: 8 }

type Action = () => unknown

function Entries({ menu, onChoose }: { menu: MenuName; onChoose: (run: Action) => void }): ReactNode {
  return entriesOf(menu).map(({ label, keys, isDisabled, separated, run }, index) => (
    <Fragment key={label}>
      {separated && index > 0 && <Menu.Separator className="my-1 border-t" />}
      <Menu.Item className="menu-item h-7" disabled={isDisabled} onSelect={() => onChoose(run)}>
        {label}
        {keys && <kbd className="ml-auto pl-6 font-sans text-xs text-faint">{keys}</kbd>}
      </Menu.Item>
    </Fragment>
  ))
}

/** The menu bar, folded into one button, where the system draws none. */
export function AppMenu(): ReactElement {
  const isOpen = useAppMenu((state) => state.isOpen)
  const cameFrom = useRef<Element>(null)
  const chosen = useRef<Action>(undefined)

  useEffect(() => {
    const unsubscribe = useAppMenu.subscribe(
      (now) => now.isOpen && (cameFrom.current = document.activeElement),
    )
    return () => {
      unsubscribe()
      useAppMenu.setState({ isOpen: false })
    }
  }, [])

  /** A command applies to what had the keyboard, so that gets it back first. */
  function finish(event: Event): void {
    event.preventDefault()
    focusWhatWaited()
    const wasLeftForNothing = document.activeElement === document.body
    if (wasLeftForNothing && cameFrom.current instanceof HTMLElement) cameFrom.current.focus()
    if (chosen.current) setTimeout(attempt, 0, chosen.current)
    chosen.current = undefined
  }

  return (
    <Menu.Root modal={false} open={isOpen} onOpenChange={(next) => useAppMenu.setState({ isOpen: next })}>
      <Menu.Trigger asChild>
        <IconButton label="Application menu" command="window.menu">
          <MenuIcon />
        </IconButton>
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content
          loop
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className={`${LIST} w-36`}
          onCloseAutoFocus={finish}
        >
          {MENUS.map((menu) => (
            <Menu.Sub key={menu}>
              <Menu.SubTrigger className="menu-item h-7 data-[state=open]:bg-selected">
                {menu}
                <ChevronRight className="ml-auto text-faint" />
              </Menu.SubTrigger>
              <Menu.Portal>
                <Menu.SubContent
                  loop
                  tabIndex={0}
                  sideOffset={6}
                  alignOffset={-5}
                  collisionPadding={CLEAR_OF_CONTROLS}
                  className={`${LIST} min-w-56`}
                >
                  <Entries menu={menu} onChoose={(run) => (chosen.current = run)} />
                </Menu.SubContent>
              </Menu.Portal>
            </Menu.Sub>
          ))}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  )
}
