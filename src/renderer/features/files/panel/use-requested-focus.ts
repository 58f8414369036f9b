import { useEffect, useEffectEvent } from 'react'
import { usePanelRequest } from './show'

/** Calls `focus` when the user has asked for the panel, as soon as it `isReady`. */
export function useRequestedFocus(focus: () => void, isReady = true): void {
  const wantsFocus = usePanelRequest((request) => request.wantsFocus)
  const focusNow = useEffectEvent(focus)
  useEffect(() => {
    if (!wantsFocus || !isReady) return
    usePanelRequest.setState({ wantsFocus: false })
    focusNow()
  }, [wantsFocus, isReady])
}
