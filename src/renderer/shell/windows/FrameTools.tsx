import { Hourglass } from 'lucide-react'
import type { ReactElement } from 'react'
import { CALL_OFF_QUIT, QUIT_IS_WAITING } from '@shared/windows'
import { Button } from '@/ui/Button'
import { Tooltip } from '@/ui/Tooltip'
import { desktop, drawsMenu } from '@/ui/desktop'
import { useFrame } from '@/ui/frame'
import { attempt } from '@/ui/overlays'
import { AppMenu } from './AppMenu'

/** What a title bar has at its end that concerns the whole app. */
export function FrameTools(): ReactElement | undefined {
  const isQuitWaiting = useFrame((frame) => frame.isQuitWaiting)
  if (!isQuitWaiting && !drawsMenu) return undefined
  return (
    <div className="flex shrink-0 items-center gap-2 only:ml-auto">
      {isQuitWaiting && (
        <Tooltip content={() => QUIT_IS_WAITING}>
          <Button onClick={() => attempt(() => desktop.runFrameAction('callOffQuit'))}>
            <Hourglass className="text-warn" />
            {CALL_OFF_QUIT}
          </Button>
        </Tooltip>
      )}
      {drawsMenu && <AppMenu />}
    </div>
  )
}
