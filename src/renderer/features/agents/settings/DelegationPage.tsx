import type { ReactElement } from 'react'
import { TextSetting, ToggleSetting } from '@/shell/settings/setting-rows'

export function DelegationPage(): ReactElement {
  return (
    <>
      <ToggleSetting
        name="delegation"
        label="Let agents start other agents"
        help="Muster adds its MCP server to each launch. Their tasks appear under the task that started them."
      />
      <TextSetting
        name="delegationDepth"
        label="Levels of delegation"
        help="At 1, an agent that another one started cannot start any itself."
      />
      <TextSetting
        name="delegationChildren"
        label="Tasks for each agent"
        help="How many one agent may have running at once."
      />
    </>
  )
}
