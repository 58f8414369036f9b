import { clsx } from 'clsx'
import { PanelLeft } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { IconButton } from '@/ui/Button'
import { hasTrafficLights } from '@/ui/desktop'
import { useIsPhone } from '@/ui/phone'
import { toggleSidebar, useIsSidebarShown } from './panels/store'
import { FrameTools } from './windows/FrameTools'

/** A tool's word, which a narrow title bar leaves to its icon. */
export const ToolLabel = ({ children }: { children: ReactNode }): ReactElement => (
  <span className="@max-2xl:sr-only">{children}</span>
)

export function TitleBar({ children }: { children?: ReactNode }): ReactElement {
  const hasSidebar = useIsSidebarShown()
  const isPhone = useIsPhone()
  return (
    <header
      className={clsx(
        'title-bar @container flex h-11 shrink-0 items-center gap-3 border-b pr-(--controls-right) phone:h-13 phone:gap-2 phone:pr-1',
        hasSidebar ? 'pl-3.5' : hasTrafficLights ? 'pl-22' : 'pl-[calc(var(--controls-left)+--spacing(3.5))]',
      )}
    >
      {!hasSidebar && !isPhone && (
        <IconButton label="Show sidebar" command="view.sidebar" className="-ml-1" onClick={toggleSidebar}>
          <PanelLeft />
        </IconButton>
      )}
      {children}
      <FrameTools />
    </header>
  )
}
