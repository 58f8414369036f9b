import type { ReactElement } from 'react'
import { useSetting } from '@/engine/selectors'
import { Row } from '@/shell/settings/fields'
import { saveSettings } from '@/shell/settings/save'
import { TextSetting, ToggleSetting } from '@/shell/settings/setting-rows'
import { Segmented } from '@/ui/Segmented'
import { attempt } from '@/ui/overlays'
import { useDesktopProblems } from './desktop-problems'

export function GeneralPage(): ReactElement {
  const theme = useSetting('theme')
  const problems = useDesktopProblems()
  return (
    <>
      <Row label="Theme">
        <Segmented
          label="Theme"
          choices={{ system: 'System', light: 'Light', dark: 'Dark' }}
          value={theme}
          onChange={(next) => attempt(() => saveSettings({ theme: next }))}
        />
      </Row>
      <ToggleSetting
        name="notifications"
        label="Notifications"
        help="When a session out of view needs you, finishes or fails."
        problem={problems?.notifications}
      />
      <TextSetting
        name="maxWorking"
        label="Tasks working at once"
        help="A queued task starts while fewer than this are working."
      />
      <TextSetting
        name="sleepAfterMinutes"
        label="Minutes until an agent sleeps"
        help="At rest and out of view it gives its memory back, and wakes when you need it. 0 is never."
      />
      <TextSetting name="fontSize" label="Terminal text size" help="Chats follow it too." />
      <TextSetting name="fontFamily" label="Terminal font" placeholder="JetBrains Mono" />
      <TextSetting name="scrollback" label="Scrollback" help="Lines kept for each new terminal." />
      <ToggleSetting name="gpu" label="Draw with the GPU" help="Uses WebGL where it is available." />
      <ToggleSetting
        name="screenReader"
        label="Screen reader mode"
        help="Lets a screen reader read terminals, which slows heavy output."
      />
      <TextSetting name="shell" label="Shell" placeholder="Your login shell" />
      <TextSetting name="worktreeRoot" label="Worktree folder" help="New tasks get a folder in here." />
      <TextSetting name="branchPrefix" label="Branch prefix" />
      <TextSetting
        name="archiveIgnoredMb"
        label="Ignored files in an archive"
        help="Megabytes kept for each task, smallest first."
      />
    </>
  )
}
