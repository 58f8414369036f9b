import type { Scope } from '@shared/review'

export const SCOPES: Record<Scope, string> = {
  task: 'Whole task',
  turn: 'Last turn',
  unseen: 'Unseen',
  uncommitted: 'Uncommitted',
}
