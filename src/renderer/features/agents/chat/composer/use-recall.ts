import { useState } from 'react'

/**
 * Steps through earlier prompts, as a shell does. It begins only in an empty field and ends with an edit, so it
 * never replaces what has been typed. It returns the text to show, or nothing if the key should move the caret.
 */
export function useRecall(
  text: string,
  earlier: (() => string[]) | undefined,
): (key: string, caret: number) => string | undefined {
  const [index, setIndex] = useState(-1)
  return (key, caret) => {
    if (!earlier || (key !== 'ArrowUp' && key !== 'ArrowDown')) return undefined
    const prompts = [...new Set(earlier().toReversed())].filter(Boolean)
    const at = text === '' ? -1 : prompts[index] === text ? index : undefined
    const isInside =
      key === 'ArrowUp'
        ? caret < text.length && text.slice(0, caret).includes('\n')
        : text.slice(caret).includes('\n')
    if (at === undefined || isInside) return undefined
    const next = at + (key === 'ArrowUp' ? 1 : -1)
    if (next < -1 || next >= prompts.length) return undefined
    setIndex(next)
    return prompts[next] ?? ''
  }
}
