import type { KeyboardEvent } from 'react'
import { attempt } from './overlays'
import { isTouch } from './phone'
import { isTextField } from './selection'

/** A handler for keys pressed without a modifier. Text fields keep theirs, as do menus, whose events bubble through here. */
export function onKeys(actions: Record<string, (() => unknown) | undefined>): (event: KeyboardEvent) => void {
  return (event) => {
    const { key, target, currentTarget, ctrlKey, metaKey, altKey } = event
    const action = actions[key]
    const isButtons = (key === 'Enter' || key === ' ') && target instanceof HTMLButtonElement
    if (!action || ctrlKey || metaKey || altKey || isButtons) return
    if (isTextField(target) || !currentTarget.contains(target as Node)) return
    event.preventDefault()
    event.stopPropagation()
    // Only movement repeats, so that a held key cannot discard one change after another.
    if (!event.repeat || /^(Arrow|Page)/.test(key)) attempt(action)
  }
}

/** Enter sends, but not from a keyboard on the screen, which has no other way to add a line. */
export const isSendKey = ({ key, shiftKey, ctrlKey, metaKey, nativeEvent }: KeyboardEvent): boolean =>
  key === 'Enter' && !shiftKey && !nativeEvent.isComposing && (!isTouch() || ctrlKey || metaKey)
