import { create } from 'zustand'
import { showView } from '@/shell/navigation'

/** The schedule whose runs are shown. */
export const useOpened = create<{ id?: string }>(() => ({}))

export const toggleOpened = (id: string): void =>
  useOpened.setState((now) => ({ id: now.id === id ? undefined : id }))

export function showSchedule(id: string): void {
  useOpened.setState({ id })
  showView('schedules')
}
