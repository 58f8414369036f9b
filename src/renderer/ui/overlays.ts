import type { ReactElement } from 'react'
import { create } from 'zustand'
import { messageOf } from '@shared/errors'

const TOAST_MS = 8000
const MOST_TOASTS = 4

export interface Toast {
  id: number
  kind: 'error' | 'note'
  text: string
}

export const useOverlays = create<{ dialog?: ReactElement; toasts: Toast[] }>(() => ({ toasts: [] }))

export const openDialog = (dialog: ReactElement): void => useOverlays.setState({ dialog })
export const closeDialog = (): void => useOverlays.setState({ dialog: undefined })

let nextToastId = 0

export function dismissToast(id: number): void {
  useOverlays.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }))
}

export function toast(text: string, kind: Toast['kind'] = 'note'): void {
  const id = nextToastId++
  useOverlays.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.text !== text), { id, kind, text }].slice(-MOST_TOASTS),
  }))
  setTimeout(dismissToast, TOAST_MS, id)
}

/** Runs a user's action, and shows why if it fails. */
export function attempt(action: () => unknown): void {
  void (async () => action())().catch((error: unknown) => toast(messageOf(error), 'error'))
}
