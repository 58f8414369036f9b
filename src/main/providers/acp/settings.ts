import type { LoadSessionResponse, SessionConfigOption } from '@agentclientprotocol/sdk'
import { z } from 'zod'
import { maybeText } from '../actions'
import type { Change, ChatEvent } from '../chat'
import { choicesOf } from './updates'

/** From before models became a config option. */
const modelsSchema = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: maybeText })),
  }),
})

const CATEGORIES = { model: 'model', reasoning: 'thought_level', permissions: 'mode' }

/** A session's model, reasoning and mode, which ACP has spelled in two ways. */
export class AcpSettings {
  configOptions: SessionConfigOption[]
  mode: string | undefined
  private readonly modes: { id: string; name: string }[]
  private readonly models: z.infer<typeof modelsSchema>['models'] | undefined

  /** `aliases` gives Muster's name for each of the agent's modes that has one. */
  constructor(
    opened: LoadSessionResponse | undefined,
    private readonly aliases: Record<string, string>,
  ) {
    this.configOptions = opened?.configOptions ?? []
    this.mode = opened?.modes?.currentModeId
    this.modes = opened?.modes?.availableModes ?? []
    this.models = modelsSchema.safeParse(opened).data?.models
  }

  describe(): Extract<ChatEvent, { type: 'options' }> {
    const [model, reasoning, mode] = (['model', 'reasoning', 'permissions'] as const).map((setting) =>
      this.option(setting),
    )
    const valueOf = (option: SessionConfigOption | undefined): string | undefined =>
      option?.type === 'select' ? option.currentValue : undefined
    const alias = (id: string): string => this.aliases[id] ?? id
    const currentMode = valueOf(mode) ?? this.mode
    const options = {
      models:
        choicesOf(model) ??
        this.models?.availableModels.map(({ modelId, name }) => ({ id: modelId, name })) ??
        [],
      reasoning: choicesOf(reasoning)?.map(({ id }) => id) ?? [],
      permissions: (choicesOf(mode) ?? this.modes).map(({ id, name }) => ({ id: alias(id), name })),
      current: {
        model: valueOf(model) ?? this.models?.currentModelId,
        reasoning: valueOf(reasoning),
        permissions: currentMode && alias(currentMode),
      },
    }
    const capabilities = {
      model: options.models.length > 0,
      reasoning: options.reasoning.length > 0,
      permissions: options.permissions.length > 0,
    }
    return { type: 'options', options, capabilities }
  }

  /** The call that makes a change. */
  callFor({ setting, value }: Change): [method: string, params: object] {
    const own =
      setting === 'permissions'
        ? (Object.keys(this.aliases).find((id) => this.aliases[id] === value) ?? value)
        : value
    const option = this.option(setting)
    if (option) return ['session/set_config_option', { configId: option.id, value: own }]
    return setting === 'permissions'
      ? ['session/set_mode', { modeId: own }]
      : ['session/set_model', { modelId: own }]
  }

  private option(setting: Change['setting']): SessionConfigOption | undefined {
    return this.configOptions.find(({ category }) => category === CATEGORIES[setting])
  }
}
