import { useState } from 'react'
import type { ReactElement } from 'react'
import type { UserItem } from '@shared/chat'
import type { Session } from '@shared/model'
import { plural, someOf } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { Checkbox } from '@/ui/Checkbox'
import { FormDialog } from '@/ui/FormDialog'
import { Notice } from '@/ui/Notice'
import { useLoaded } from '@/ui/use-loaded'
import { rewindChat, takeUp } from './actions'

const NAMED = 5

/** What taking the files back would change, or why nothing. */
type Files = { count: number; paths: string[]; to: string; note?: string } | string

async function filesOf(session: Held<Session>, itemId: string): Promise<Files> {
  const { taskId } = session
  if (!taskId) return 'The files stay as they are, since only a task has checkpoints.'
  const engine = engineOf(session)
  const { checkpoints } = await engine.call('checkpoints.list', { taskId })
  const checkpointId = checkpoints.findLast((checkpoint) => checkpoint.itemId === itemId)?.id
  if (!checkpointId) return 'The files stay as they are, since no checkpoint belongs to this message.'
  const { files, moreFiles, to, note } = await engine.call('review.changes', { taskId, checkpointId })
  if (files.length === 0) return note ?? 'No file has changed since.'
  return { count: files.length + moreFiles, paths: files.map(({ path }) => path), to, note }
}

interface Props {
  session: Held<Session>
  item: UserItem
  /** The message then goes back into the composer. */
  isEdit: boolean
}

export function RewindDialog({ session, item, isEdit }: Props): ReactElement {
  const [wantsFiles, setWantsFiles] = useState(false)
  const [tries, setTries] = useState(0)
  const { value: files, error } = useLoaded(`${item.id} ${tries}`, () => filesOf(session, item.id))
  const shown = wantsFiles && typeof files === 'object' ? files : undefined

  async function rewind(): Promise<void> {
    try {
      await rewindChat(session, { itemId: item.id, files: shown !== undefined, to: shown?.to })
    } catch (problem) {
      // The files may have changed since they were listed.
      setTries(tries + 1)
      throw problem
    }
    if (isEdit) await takeUp(session, item)
  }

  return (
    <FormDialog
      title={isEdit ? 'Edit and resend this message?' : 'Rewind to before this message?'}
      action={isEdit ? 'Rewind and edit' : 'Rewind'}
      focusesAction
      isDisabled={wantsFiles && !files}
      onSubmit={rewind}
    >
      <p className="line-clamp-3 shrink-0 border-l-2 border-line-strong pl-3 wrap-anywhere whitespace-pre-wrap">
        {item.text || plural(item.images ?? 0, 'image')}
      </p>
      <p className="text-soft">
        {session.name} restarts, and forgets this message and all after it. You can undo that until its next
        turn.
      </p>
      {typeof files === 'object' ? (
        <div>
          <Checkbox isOn={wantsFiles} onChange={setWantsFiles}>
            Also take back the changes to {plural(files.count, 'file')}
          </Checkbox>
          <p className="mt-1 pl-5 text-xs wrap-anywhere text-faint">{someOf(files.paths, NAMED)}</p>
        </div>
      ) : (
        <p className="text-faint">{files ?? error ?? 'Comparing the files…'}</p>
      )}
      {shown?.note && <Notice kind="warning">{shown.note}</Notice>}
    </FormDialog>
  )
}
