import type { ComponentType, ReactNode } from 'react'
import type { Ordered, Slots } from './feature'
import { inOrder } from './registry'

/** Draws what the features put in one place. */
export function Slot<Name extends keyof Slots>({ name, ...props }: { name: Name } & Slots[Name]): ReactNode {
  return inOrder(({ slots }) => slots?.[name] as (Ordered & { Part: ComponentType })[] | undefined).map(
    ({ Part }, index) => <Part key={index} {...props} />,
  )
}
