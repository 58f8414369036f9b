import { useRef, useState } from 'react'
import { messageOf } from '@shared/errors'

interface Action {
  /** Does nothing while an earlier call still runs, so a double Enter acts once. */
  run: (work: () => Promise<unknown>) => void
  isRunning: boolean
  error: string | undefined
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isRunning: false, error: undefined })
  const isBusy = useRef(false)

  function run(work: () => Promise<unknown>): void {
    if (isBusy.current) return
    isBusy.current = true
    setState({ isRunning: true, error: undefined })
    void work()
      .then(() => undefined, messageOf)
      .then((error) => {
        isBusy.current = false
        setState({ isRunning: false, error })
      })
  }

  return { ...state, run }
}
