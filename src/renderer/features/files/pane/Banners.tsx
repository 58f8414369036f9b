import { useDeferredValue, useMemo } from 'react'
import type { ReactElement } from 'react'
import { useStore } from 'zustand'
import { mergeLines } from '@shared/merge-lines'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { Banner } from '@/ui/Banner'
import { isOvertaken, textOf } from '../buffers/buffer'
import type { BufferState, FileBuffer } from '../buffers/buffer'

/** A longer file would be merged again too slowly at each key. */
const LONGEST_MERGED = 500_000

interface Props {
  buffer: FileBuffer
  task: Held<Task>
  /** Makes a choice in a way that Undo takes back. */
  choose: (choice: () => void) => void
  save: () => Promise<void>
}

const Legend = ({ theirs }: { theirs: string }): ReactElement => (
  <>
    <span className="text-bad">Red</span> lines are {theirs}, <span className="text-good">green</span> ones
    are yours.
  </>
)

function mergeOf({ edit, disk }: BufferState): string | undefined {
  if (!disk?.version || edit?.original === undefined || edit.text.length > LONGEST_MERGED) return undefined
  return mergeLines(edit.original, disk.text, edit.text)
}

/** Says what stands between a buffer and its file, and offers the ways on. */
export function Banners({ buffer, task, choose, save }: Props): ReactElement | null {
  const state = useStore(buffer.store)
  const { disk, edit, rival, readProblem, keepProblem } = state
  const isBehind = isOvertaken(state)
  const settled = useDeferredValue(isBehind ? state : undefined)
  const canMerge = useMemo(() => settled && mergeOf(settled) !== undefined, [settled])

  const saveAs = (text?: string) => (): Promise<void> => {
    const chosen = text ?? textOf(buffer.state)
    choose(() => {
      // By way of the version on the disk, so that Undo brings that back.
      if (buffer.state.disk?.version) buffer.discard()
      buffer.prevail(chosen)
    })
    return save()
  }
  const discard = (): void => choose(() => buffer.discard())
  /** The buffer may have moved on since this was offered. */
  async function keepBoth(): Promise<void> {
    const merged = mergeOf(buffer.state)
    if (merged !== undefined) await saveAs(merged)()
  }

  if (rival)
    return (
      <Banner
        look="waiting"
        actions={{
          'Keep mine': () => choose(() => buffer.settleRivalry('mine')),
          'Take theirs': () => choose(() => buffer.settleRivalry('theirs')),
        }}
      >
        Another window has other unsaved edits. <Legend theirs="its" />
      </Banner>
    )
  if (isBehind && disk?.absence) {
    const isDeleted = disk.absence.kind === 'not_found' && !task.missing
    return (
      <Banner
        look="waiting"
        actions={{ 'Save it again': isDeleted ? saveAs() : undefined, 'Discard mine': discard }}
      >
        {isDeleted
          ? 'This file was deleted while you were editing it.'
          : `${disk.absence.message} Your edits are kept.`}
      </Banner>
    )
  }
  if (isBehind)
    return (
      <Banner
        look="waiting"
        actions={{
          'Keep both': canMerge ? keepBoth : undefined,
          'Save mine': saveAs(),
          'Take theirs': discard,
        }}
      >
        This file changed while you were editing it. <Legend theirs="on disk" />
      </Banner>
    )
  const problem = (edit && keepProblem) ?? (disk && readProblem)
  if (!problem || task.isStale) return null
  return (
    <Banner look="failed" actions={{ Retry: () => buffer.refresh() }}>
      {problem}
    </Banner>
  )
}
