import { z } from 'zod'

const SHIFT_TAB = /\x1b\[(Z|9;2u|27;2;9~)/
/** Typed keys may be completed to any command. Of a whole prompt, it is known whether it is one of these. */
const SETTING =
  /^\s*\/(plan|permissions|approvals|sandbox|add-dir|model|effort|fast|config|settings|mcp|goal)(\s|$)/
const hookSchema = z.object({ permission_mode: z.string(), agent_id: z.undefined().optional() })

/** Tells whether an agent in a terminal may have been set up otherwise than it was launched, as a new launch would not be. */
export class OwnSettings {
  private mayHaveChanged = false
  private firstMode: string | undefined
  private lastMode: string | undefined

  get areAsLaunched(): boolean {
    return !this.mayHaveChanged && this.lastMode === this.firstMode
  }

  /** `mayBeginPrompt` unless the input box is known to hold text. */
  noteKeys(keys: string, mayBeginPrompt: boolean): void {
    this.mayHaveChanged ||= SHIFT_TAB.test(keys) || (mayBeginPrompt && /^(\x1b\[200~)?\//.test(keys))
  }

  notePrompt(text: string): void {
    this.mayHaveChanged ||= SETTING.test(text)
  }

  /** An agent also changes its mode by itself, to plan and after a plan. A subagent may have one of its own. */
  noteHook(payload: unknown): void {
    this.lastMode = hookSchema.safeParse(payload).data?.permission_mode ?? this.lastMode
    this.firstMode ??= this.lastMode
  }
}
