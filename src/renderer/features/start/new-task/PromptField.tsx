import { clsx } from 'clsx'
import type { ComponentProps, ReactElement } from 'react'
import type { ChatCommand } from '@shared/chat'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import { AttachedImages } from '@/features/agents/chat/composer/AttachedImages'
import { MessageField } from '@/features/agents/chat/composer/MessageField'
import { giveFiles } from '@/features/agents/chat/composer/actions'
import { attempt } from '@/ui/overlays'
import type { Plan } from './plan'

const NEED_A_CONVERSATION = new Set(['clear', 'compact', 'new'])

/** A probe runs outside the project, so only a chat that has run there knows the project's own commands. */
async function commandsOf({ project, launcher, mode }: Plan): Promise<ChatCommand[]> {
  if (!launcher) return []
  const engine = engineOf(project)
  const { id: provider } = launcher.provider
  const { profile } = launcher.params
  const chat = Object.values(useEngine.getState().sessions).findLast(
    (one) =>
      one.projectId === project.id &&
      one.provider === provider &&
      one.profile === profile &&
      one.mode === 'chat' &&
      one.state !== 'starting',
  )
  const known = chat ? (await engine.call('chat.commands', { id: chat.id })).commands : []
  const commands =
    known.length > 0
      ? known
      : ((await engine.call('providers.probe', { provider, profile, cwd: project.path })).context?.commands ??
        [])
  if (mode === 'chat' || launcher.provider.startsWithCommands)
    return commands.filter(({ name }) => !NEED_A_CONVERSATION.has(name))
  throw new Error(`${launcher.name} can start with a command only in chat mode.`)
}

interface Props extends Pick<
  ComponentProps<typeof MessageField>,
  'field' | 'text' | 'onText' | 'onSend' | 'autoFocus' | 'readOnly'
> {
  plan: Plan
  isCompact?: boolean
}

/** The chat's composer, for a task that has no agent yet. */
export function PromptField({ plan, isCompact, ...rest }: Props): ReactElement {
  const { project, launcher, mode } = plan
  const isShell = launcher?.provider.kind === 'shell'
  const question = isShell ? 'What is this task about?' : 'What should the agent do?'
  const placeholder = plan.batch ? 'Anything to add to each of them?' : question
  const addFiles = (files: File[]): void => {
    let { text } = rest
    attempt(() =>
      giveFiles(
        {
          id: plan.imagesKey,
          host: project.host,
          cwd: project.path,
          name: launcher?.name ?? 'It',
          takesImages: !isShell && (mode === 'chat' || !launcher?.provider.takesNoPrompt),
          changeText: (change) => {
            text = change(text)
            rest.onText(text)
          },
        },
        files,
      ),
    )
  }
  return (
    <>
      <MessageField
        {...rest}
        aria-label="Prompt"
        placeholder={placeholder}
        className={clsx(
          'resize-none outline-none',
          isCompact ? 'h-6 grow' : 'field-sizing-content',
          !isCompact && (plan.batch ? 'max-h-32 min-h-12' : 'max-h-72 min-h-28'),
        )}
        listSide="inside"
        sources={{
          key: [project.id, launcher?.id, mode].join(),
          findFiles: async (query) =>
            (await engineOf(project).call('projects.findFiles', { id: project.id, query })).paths,
          listCommands: launcher?.provider.kind === 'agent' ? () => commandsOf(plan) : undefined,
        }}
        onFiles={addFiles}
        onDrop={({ dataTransfer }) => addFiles([...dataTransfer.files])}
      />
      <AttachedImages id={plan.imagesKey} isStill />
    </>
  )
}
