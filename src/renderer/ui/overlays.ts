import type { ReactElement } from 'react'
import { create } from 'zustand'
import { furtherOutput, messageOf } from '@shared/errors'

const TOAST_MS = 8000
/** A long text stays for as long as it takes to read. */
const MS_PER_CHARACTER = 80
const MOST_TOASTS = 4

export interface Toast {
  id: number
  kind: 'error' | 'note'
  text: string
  action?: { label: string; run: () => unknown }
  /** What the program that failed has printed. Such a toast stays until it is dismissed. */
  output?: string
}

export const useOverlays = create<{ dialog?: ReactElement; toasts: Toast[] }>(() => ({ toasts: [] }))

export const openDialog = (dialog: ReactElement): void => useOverlays.setState({ dialog })
export const closeDialog = (): void => useOverlays.setState({ dialog: undefined })

let nextToastId = 0

export function dismissToast(id: number): void {
  useOverlays.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }))
}

function show(shown: Omit<Toast, 'id'>): number {
  const { text, output } = shown
  const id = nextToastId++
  useOverlays.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.text !== text), { id, ...shown }].slice(-MOST_TOASTS),
  }))
  if (!output) setTimeout(dismissToast, Math.max(TOAST_MS, text.length * MS_PER_CHARACTER), id)
  return id
}

/** Returns its id. */
export const toastWithAction = (text: string, kind: Toast['kind'], action: Toast['action']): number =>
  show({ text, kind, action })

export const toastFailure = (error: unknown, text = messageOf(error)): void =>
  void show({ text, kind: 'error', output: furtherOutput(error) })

export const toast = (text: string, kind: Toast['kind'] = 'note'): void =>
  void toastWithAction(text, kind, undefined)

/** Runs a user's action, and shows why if it fails. */
export function attempt(action: () => unknown): void {
  void (async () => action())().catch(toastFailure)
}
