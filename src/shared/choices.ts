// Apart from the schemas that use them, so that the window need not load those.

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const

export const PERMISSIONS = ['sandboxed', 'ask', 'edit', 'plan', 'bypass'] as const

export const LOCKS = ['preparing', 'turn', 'compacting', 'changing'] as const

/** Why a control is refused, for the engine's error and the window's tooltip alike. */
export const LOCK_REASONS: Record<(typeof LOCKS)[number], string> = {
  preparing: 'A turn is being prepared. Wait for it to end, or stop it.',
  turn: 'The agent is in a turn. Wait for it to end, or stop it.',
  compacting: 'The conversation is being compacted.',
  changing: 'Another change is being applied.',
}
