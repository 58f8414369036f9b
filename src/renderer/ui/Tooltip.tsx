import { Tooltip as Radix } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'

interface Props {
  /** Called only while the tooltip shows. */
  content: () => ReactNode
  isOff?: boolean
  side?: 'top' | 'right' | 'bottom'
  children: ReactElement
}

const Content = ({ content }: Pick<Props, 'content'>): ReactNode => content()

export function Tooltip({ content, isOff, side = 'bottom', children }: Props): ReactElement {
  return (
    <Radix.Root disableHoverableContent>
      <Radix.Trigger
        asChild
        onFocus={(event) => event.target.matches(':focus-visible') || event.preventDefault()}
      >
        {children}
      </Radix.Trigger>
      {!isOff && (
        <Radix.Portal>
          <Radix.Content
            side={side}
            sideOffset={8}
            collisionPadding={8}
            className="floating pointer-events-none max-w-80 px-2.5 py-1.5 text-xs"
          >
            <Content content={content} />
          </Radix.Content>
        </Radix.Portal>
      )}
    </Radix.Root>
  )
}
