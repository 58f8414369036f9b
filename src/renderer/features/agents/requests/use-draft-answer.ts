import { useState } from 'react'

const MOST_KEPT = 100

/** In memory alone, since an answer may be a secret. */
const drafts = new Map<string, string>()

export const forgetDraftAnswer = (requestId: string): void => void drafts.delete(requestId)

/** The words typed for a request, which outlast a look at another. */
export function useDraftAnswer(requestId: string): [string, (text: string) => void] {
  const [text, setText] = useState(drafts.get(requestId) ?? '')
  function change(next: string): void {
    drafts.set(requestId, next)
    for (const old of [...drafts.keys()].slice(0, -MOST_KEPT)) drafts.delete(old)
    setText(next)
  }
  return [text, change]
}
