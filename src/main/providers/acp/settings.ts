import type { LoadSessionResponse, SessionConfigOption } from '@agentclientprotocol/sdk'
import { z } from 'zod'
import { maybeText } from '../actions'
import type { Change, ChatEvent } from '../chat'
import type { AcpAgent } from './agent'
import { choicesOf } from './updates'

/** From before models became a config option. */
const modelsSchema = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: maybeText })),
  }),
})

export const SETTINGS = ['model', 'reasoning', 'permissions'] as const
const CATEGORIES = { model: 'model', reasoning: 'thought_level', permissions: 'mode' }

interface Choice {
  id: string
  name?: string
}

/** A session's model, reasoning and mode, which ACP has spelled in two ways. */
export class AcpSettings {
  configOptions: SessionConfigOption[]
  mode: string | undefined
  private readonly modes: { id: string; name: string }[]
  private readonly models: z.infer<typeof modelsSchema>['models'] | undefined

  constructor(
    opened: LoadSessionResponse | undefined,
    private readonly traits: AcpAgent,
  ) {
    this.configOptions = opened?.configOptions ?? []
    this.mode = opened?.modes?.currentModeId
    this.modes = opened?.modes?.availableModes ?? []
    this.models = modelsSchema.safeParse(opened).data?.models
  }

  describe(): Extract<ChatEvent, { type: 'options' }> {
    const [model, reasoning, mode] = SETTINGS.map((setting) => this.option(setting))
    const valueOf = (option: SessionConfigOption | undefined): string | undefined =>
      option?.type === 'select' ? option.currentValue : undefined
    const currentModel = valueOf(model) ?? this.models?.currentModelId
    const currentMode = valueOf(mode) ?? this.mode
    const options = {
      models: this.named('model'),
      reasoning: this.named('reasoning').map(({ id }) => id),
      permissions: this.named('permissions'),
      current: {
        model: currentModel && this.nameOf('model', currentModel),
        reasoning: valueOf(reasoning),
        permissions: currentMode && this.nameOf('permissions', currentMode),
      },
    }
    const capabilities = {
      model: options.models.length > 0 || Boolean(this.traits.takesModelAtStart),
      reasoning: options.reasoning.length > 0,
      permissions: options.permissions.length > 0,
    }
    return { type: 'options', options, capabilities }
  }

  /** The call that makes a change. */
  callFor({ setting, value }: Change): [method: string, params: object] {
    const own = this.choices(setting).find(({ id }) => this.nameOf(setting, id) === value)?.id ?? value
    const option = this.option(setting)
    if (option) return ['session/set_config_option', { configId: option.id, value: own }]
    return setting === 'permissions'
      ? ['session/set_mode', { modeId: own }]
      : ['session/set_model', { modelId: own }]
  }

  offers({ setting, value }: Change): boolean {
    return this.named(setting).some(({ id }) => id === value)
  }

  /** Muster's name for one of the agent's choices. */
  nameOf(setting: Change['setting'], id: string): string {
    if (setting === 'model') return this.traits.modelName?.(id) ?? id
    return setting === 'permissions' ? (this.traits.modes?.[id] ?? id) : id
  }

  private named(setting: Change['setting']): Choice[] {
    return this.choices(setting)
      .map(({ id, name }) => ({ id: this.nameOf(setting, id), name }))
      .filter(({ id }, index, all) => all.findIndex((other) => other.id === id) === index)
  }

  private choices(setting: Change['setting']): Choice[] {
    const models = this.models?.availableModels.map(({ modelId, name }) => ({ id: modelId, name })) ?? []
    return (
      choicesOf(this.option(setting)) ?? { model: models, reasoning: [], permissions: this.modes }[setting]
    )
  }

  private option(setting: Change['setting']): SessionConfigOption | undefined {
    return this.configOptions.find(({ category }) => category === CATEGORIES[setting])
  }
}
