import { GO_AHEAD, KEEP_PLANNING, PLAN_QUESTION } from '../asking'
import type { ChatRequest } from '../chat'

const SANDBOXES: Record<string, string> = {
  readOnly: 'ask',
  workspaceWrite: 'edit',
  dangerFullAccess: 'bypass',
}

export interface ThreadSettings {
  model?: string
  effort?: string
  sandbox?: { type: string }
}

/** Codex's plan mode. It only instructs the model, and leaves the approval to its client, so both are added here. */
export class Planning {
  /** What this turn has proposed. */
  proposal: string | undefined
  private wasOn: boolean

  /** A thread keeps its mode from one process to the next. */
  constructor(
    private readonly request: Pick<ChatRequest, 'ask' | 'emit' | 'sandbox'>,
    private readonly thread: ThreadSettings,
    private isOn: boolean,
    mayBeOn: boolean,
  ) {
    this.wasOn = isOn || mayBeOn
  }

  get permissions(): string | undefined {
    if (this.isOn) return 'plan'
    return this.request.sandbox ? 'sandboxed' : SANDBOXES[this.thread.sandbox?.type ?? '']
  }

  /** What the next turn is started with. */
  get overrides(): object {
    const { model, effort, sandbox } = this.thread
    if (!this.wasOn) return {}
    return {
      collaborationMode: {
        mode: this.isOn ? 'plan' : 'default',
        settings: { model, reasoning_effort: effort ?? null, developer_instructions: null },
      },
      // Either would take the place of Muster's rules, and show it the user's keys.
      ...(!this.request.sandbox && { sandboxPolicy: this.isOn ? { type: 'readOnly' } : sandbox }),
    }
  }

  set(isOn: boolean): void {
    this.isOn = isOn
    this.wasOn = true
    this.request.emit(
      isOn
        ? { type: 'setting', change: { setting: 'permissions', value: 'plan' } }
        : { type: 'left-plan', permissions: this.permissions },
    )
  }

  /** Asks for the plan's approval, and gives what to tell the model. Nothing, if the turn ends here. */
  async decide(): Promise<{ reply?: string; isWithdrawn: boolean }> {
    const text = this.proposal
    this.proposal = undefined
    const answer = await this.request.ask({
      kind: 'approval',
      title: PLAN_QUESTION,
      text,
      options: [GO_AHEAD, KEEP_PLANNING],
    })
    if (answer?.option.effect !== 'allow') return { reply: answer?.text || undefined, isWithdrawn: !answer }
    this.set(false)
    return { reply: 'Go ahead with the plan.', isWithdrawn: false }
  }
}
