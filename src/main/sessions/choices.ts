import type { Session } from '@shared/model'
import type { Change } from '../providers/chat'

export type Choices = Pick<Session, 'model' | 'reasoning' | 'permissions' | 'beforePlan'>

/** The fields that a change sets. Planning remembers what to go back to. */
export function choicesAfter({ permissions, beforePlan }: Choices, { setting, value }: Change): Choices {
  if (setting !== 'permissions') return { [setting]: value }
  if (value !== 'plan') return { permissions: value, beforePlan: undefined }
  return { permissions: value, beforePlan: permissions === 'plan' ? beforePlan : permissions }
}
