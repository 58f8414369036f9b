import { RefreshCw } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { FormDialog, STAY_OPEN } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { useLoaded } from '@/ui/use-loaded'
import { actOrAskAgain } from './confirming'
import type { Question } from './confirming'

/** Longer than the gap in a double click or a double Enter. */
const GLANCE_MS = 700

interface Props<Stakes> {
  title: string
  action: string
  isDangerous?: boolean
  question: Question<Stakes>
  /** What the action does, whatever is at stake. */
  summary: ReactNode
  children: (stakes: Stakes) => ReactNode
}

/** Shows what an action would lose, and asks again if that has changed by the time it is confirmed. */
export function StakesDialog<Stakes>({
  title,
  action,
  isDangerous,
  question,
  summary,
  children,
}: Props<Stakes>): ReactElement {
  const { value: first, error, output } = useLoaded('stakes', question.inspect)
  const [changed, setChanged] = useState<Stakes>()
  const stakes = changed ?? first

  const [seen, setSeen] = useState<Stakes>()
  useEffect(() => {
    const timer = setTimeout(() => setSeen(stakes), GLANCE_MS)
    return () => clearTimeout(timer)
  }, [stakes])
  const isReady = stakes !== undefined && (stakes === seen || !question.losesAnything(stakes))

  // With the keyboard here, a further Enter confirms nothing, and the sentence is in view and read out.
  const news = useRef<HTMLParagraphElement>(null)
  useEffect(() => news.current?.focus(), [changed])

  async function submit(): Promise<unknown> {
    const present = stakes && (await actOrAskAgain(question, stakes))
    if (!present) return undefined
    setChanged(present)
    return STAY_OPEN
  }

  return (
    <FormDialog
      title={title}
      action={action}
      isDangerous={isDangerous}
      focusesAction={!isDangerous}
      isDisabled={!isReady}
      onSubmit={submit}
    >
      <p className="text-soft">{summary}</p>
      {changed && (
        <p ref={news} tabIndex={-1} className="flex gap-2 rounded-md bg-accent/8 px-3 py-2 outline-none">
          <RefreshCw className="mt-0.75 text-accent" />
          The files changed while this was open. Look at the list as it is now, and confirm again.
        </p>
      )}
      {stakes && children(stakes)}
      {!stakes && error && (
        <Notice kind="error" output={output}>
          {error}
        </Notice>
      )}
      {!stakes && !error && <p className="text-faint">Checking the files…</p>}
    </FormDialog>
  )
}
