import { useRef, useState } from 'react'
import { furtherOutput, messageOf } from '@shared/errors'

interface Action {
  /** Does nothing while an earlier call still runs, so a double Enter acts once. */
  run: (work: () => Promise<unknown>) => void
  isRunning: boolean
  error?: string
  /** What the program that failed has printed. */
  output?: string
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isRunning: false })
  const isBusy = useRef(false)

  function run(work: () => Promise<unknown>): void {
    if (isBusy.current) return
    isBusy.current = true
    setState({ isRunning: true })
    void work()
      .then(
        () => ({}),
        (error: unknown) => ({ error: messageOf(error), output: furtherOutput(error) }),
      )
      .then((failure) => {
        isBusy.current = false
        setState({ isRunning: false, ...failure })
      })
  }

  return { ...state, run }
}
