import { clsx } from 'clsx'
import { Brain, CircleAlert, Info, Paperclip } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { ChatItem, PlanStep, UserItem } from '@shared/chat'
import { plural } from '@shared/text'
import { CopyButton } from '@/ui/CopyButton'
import { StateIcon } from '@/ui/StateIcon'
import { Markdown } from '@/ui/markdown/Markdown'
import { WithFileLinks } from '@/ui/markdown/file-links'
import { Fold } from './Fold'
import type { Folding } from './Fold'
import { ToolCall } from './ToolCall'

/** What only a live session can add to a user's message. */
export interface UserParts {
  images: (item: UserItem) => ReactNode
  retry: (item: UserItem) => ReactNode
  actions: (item: UserItem) => ReactNode
}

function UserMessage({
  item,
  parts,
  ...folding
}: Folding & { item: UserItem; parts?: UserParts }): ReactElement {
  const { text, images = 0, context, status } = item
  return (
    <div
      className={clsx(
        'group/message mt-3 mb-1.5 flow-root rounded-lg border px-3 py-2',
        status === 'not-sent' ? 'border-dashed border-line-strong' : 'border-accent/15 bg-accent/6',
      )}
    >
      {parts?.actions(item)}
      <p className="leading-[1.6] wrap-anywhere whitespace-pre-wrap select-text">
        <WithFileLinks text={text} />
      </p>
      {images > 0 && (
        <div className="my-1 flex flex-wrap gap-2 text-xs text-faint">
          {parts ? parts.images(item) : plural(images, 'image')}
        </div>
      )}
      {context && (
        <Fold
          {...folding}
          summary={
            <>
              <Paperclip />
              Added context
            </>
          }
        >
          <pre tabIndex={0} className="verbatim max-h-60 overflow-y-auto bg-canvas">
            {context}
          </pre>
        </Fold>
      )}
      {status === 'preparing' && <p className="mt-1 text-xs text-faint">Preparing…</p>}
      {status === 'joining' && <p className="mt-1 text-xs text-faint">Waits to join the turn…</p>}
      {status === 'not-sent' && (
        <p className="mt-1 flex items-center gap-2 text-xs text-warn">
          <CircleAlert />
          Not sent
          {parts?.retry(item)}
        </p>
      )}
    </div>
  )
}

const STEP_LOOKS = { pending: 'idle', active: 'busy', done: 'done' } as const

function Plan({ steps }: { steps: PlanStep[] }): ReactElement {
  return (
    <div className="my-1 rounded-lg border px-3 py-2 text-sm">
      <p className="mb-1 text-xs text-faint">
        Plan · {steps.filter(({ status }) => status === 'done').length} of {steps.length} done
      </p>
      <ol>
        {steps.map(({ text, status }, index) => (
          <li
            key={index}
            className={clsx('flex gap-2 py-0.5 *:first:mt-0.5', status === 'done' && 'text-faint')}
          >
            <StateIcon look={STEP_LOOKS[status]} />
            <span className="min-w-0 wrap-anywhere select-text">{text}</span>
            <span className="sr-only">{status}</span>
          </li>
        ))}
      </ol>
    </div>
  )
}

export function Item({
  item,
  parts,
  isWaiting,
  ...folding
}: Folding & { item: ChatItem; parts?: UserParts; isWaiting?: boolean }): ReactElement {
  switch (item.kind) {
    case 'user':
      return <UserMessage item={item} parts={parts} {...folding} />
    case 'assistant':
      return (
        <div className="group/reply relative py-1">
          <Markdown text={item.text} />
          <CopyButton
            label="Copy message"
            text={item.text}
            className="absolute top-1 -right-6 opacity-0 group-hover/reply:opacity-100 focus-visible:opacity-100 phone:hidden"
          />
        </div>
      )
    case 'reasoning':
      return (
        <Fold
          {...folding}
          summary={
            <>
              <Brain className="text-faint" />
              Reasoning
            </>
          }
        >
          <div className="text-sm text-soft">
            <Markdown text={item.text} />
          </div>
        </Fold>
      )
    case 'tool':
      return <ToolCall item={item} isWaiting={isWaiting} {...folding} />
    case 'plan':
      return <Plan steps={item.steps} />
    case 'notice':
      return (
        <p
          className={clsx('flex gap-2 py-1 text-sm *:first:mt-0.5', item.isError ? 'text-bad' : 'text-faint')}
        >
          {item.isError ? <CircleAlert /> : <Info />}
          <span className="min-w-0 wrap-anywhere whitespace-pre-wrap select-text">{item.text}</span>
        </p>
      )
  }
}
