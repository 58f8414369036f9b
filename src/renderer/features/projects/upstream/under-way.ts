import { create } from 'zustand'

type Work = 'fetching' | 'updating' | 'pushing'

/** What this window has asked of each project or task, and still waits for. A remote can take its time. */
export const useUnderWay = create<Record<string, Work | undefined>>(() => ({}))

export async function whileShown<Value>(id: string, work: Work, run: () => Promise<Value>): Promise<Value> {
  const present = useUnderWay.getState()[id]
  if (present) throw new Error(`It is still ${present}. Try again once that is done.`)
  useUnderWay.setState({ [id]: work })
  try {
    return await run()
  } finally {
    useUnderWay.setState({ [id]: undefined })
  }
}
