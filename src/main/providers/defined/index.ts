import { randomUUID } from 'node:crypto'
import { MusterError } from '@shared/errors'
import type { AgentDefinition } from '@shared/settings'
import { startAcp } from '../acp'
import { custom } from '../custom'
import { readHookEvents } from '../hook-events'
import { LATEST_CONVERSATION, asOperand } from '../provider'
import type { Provider } from '../provider'

const CONVERSATION = '{conversation}'

/** Each argument stays one argument, whatever the value holds. */
function fill(template: string[], placeholder: string, value: string): string[] {
  return template.flatMap((arg) =>
    arg === placeholder ? asOperand(value) : arg.replaceAll(placeholder, () => value),
  )
}

/** A provider made from data: a preset, or an agent from the user's settings. It is read as a custom command is. */
export function fromDefinition(definition: AgentDefinition): Provider {
  const { id, name = id, command, install, start = [], acp } = definition
  const namesConversations = definition.resume?.join().includes(CONVERSATION)
  return {
    interruptKeys: custom.interruptKeys,
    screen: custom.screen,
    readTitle: (title) => custom.readTitle?.(title) ?? null,
    readHooks: readHookEvents,
    id,
    name,
    command,
    install,
    kind: 'agent',
    isUntested: true,
    isSilent: true,
    takesNoPrompt: !definition.prompt,
    chat: acp && {
      capabilities: [],
      start: (request) => startAcp(request, { args: [...acp, ...request.args] }),
    },

    async launch({ resume, model, args, prompt }) {
      if (prompt && !definition.prompt)
        throw new MusterError(
          'unsupported',
          `${name} cannot be given a prompt when it starts. Start it without one.`,
        )
      if (model && !definition.model)
        throw new MusterError('unsupported', `${name} cannot be given a model when it starts.`)
      const earlier = namesConversations && resume === LATEST_CONVERSATION ? undefined : resume
      const conversationId = namesConversations ? (earlier ?? randomUUID()) : LATEST_CONVERSATION
      const named = (template: string[]): string[] => fill(template, CONVERSATION, conversationId)
      const opening =
        prompt && definition.prompt
          ? fill(named(definition.prompt), '{prompt}', prompt)
          : named((earlier ? definition.resume : undefined) ?? start)
      return {
        args: [
          ...opening,
          ...(model && definition.model ? fill(definition.model, '{model}', model) : []),
          ...args,
        ],
        conversationId: definition.resume && conversationId,
      }
    },
  }
}
