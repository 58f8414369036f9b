import { create } from 'zustand'
import type { DesktopProblems } from '@shared/desktop'
import { desktop } from '@/ui/desktop'
import { useLoaded } from '@/ui/use-loaded'

/** A problem can come some time after its setting was changed, and a warning comes with it. */
const useWarnings = create(() => ({ count: 0 }))
desktop.onWarning(() => useWarnings.setState(({ count }) => ({ count: count + 1 })))

/** Asked for again whenever `settings` changes. */
export function useDesktopProblems(settings = ''): DesktopProblems | undefined {
  const warnings = useWarnings((state) => state.count)
  return useLoaded(`${settings} ${warnings}`, () => desktop.desktopProblems()).value
}
