import { MusterError } from '@shared/errors'
import type { AgentDefinition } from '@shared/settings'
import { custom } from '../custom'
import { readHookEvents } from '../hook-events'
import { LATEST_CONVERSATION, asOperand } from '../provider'
import type { Provider } from '../provider'

/** Each argument stays one argument, whatever the value holds. */
function fill(template: string[], placeholder: string, value: string): string[] {
  return template.flatMap((arg) =>
    arg === placeholder ? asOperand(value) : arg.replaceAll(placeholder, () => value),
  )
}

/** A provider made from data: a preset, or an agent from the user's settings. It is read as a custom command is. */
export function fromDefinition(definition: AgentDefinition): Provider {
  const { id, name = id, command, install, start = [] } = definition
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

    async launch({ resume, model, args, prompt }) {
      if (prompt && !definition.prompt)
        throw new MusterError(
          'unsupported',
          `${name} cannot be given a prompt when it starts. Start it without one.`,
        )
      if (model && !definition.model)
        throw new MusterError('unsupported', `${name} cannot be given a model when it starts.`)
      const opening =
        prompt && definition.prompt
          ? fill(definition.prompt, '{prompt}', prompt)
          : ((resume ? definition.resume : undefined) ?? start)
      return {
        args: [
          ...opening,
          ...(model && definition.model ? fill(definition.model, '{model}', model) : []),
          ...args,
        ],
        conversationId: definition.resume && LATEST_CONVERSATION,
      }
    },
  }
}
