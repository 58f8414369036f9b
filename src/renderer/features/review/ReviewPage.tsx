import type { ReactElement } from 'react'
import { useSetting } from '@/engine/selectors'
import { Row } from '@/shell/settings/fields'
import { saveSettings } from '@/shell/settings/save'
import { TextSetting, ToggleSetting } from '@/shell/settings/setting-rows'
import { Segmented } from '@/ui/Segmented'
import { attempt } from '@/ui/overlays'
import { STRATEGIES } from './landing/describe'

export function ReviewPage(): ReactElement {
  const strategy = useSetting('landStrategy')
  return (
    <>
      <TextSetting
        name="editor"
        label="Editor"
        help="A command, which may hold {file} and {line}."
        placeholder="The first one found"
      />
      <ToggleSetting
        name="fetch"
        label="Fetch automatically"
        help="Before a task starts, updates or lands, and every few minutes while a project has tasks."
      />
      <Row label="Landing strategy" help="Also offered first when you merge a pull request.">
        <Segmented
          label="Landing strategy"
          choices={STRATEGIES}
          value={strategy}
          onChange={(landStrategy) => attempt(() => saveSettings({ landStrategy }))}
        />
      </Row>
      <TextSetting
        name="landFixRounds"
        label="Rounds of automatic fixing"
        help="How often a conflict or a failed check goes back to the agent."
      />
    </>
  )
}
