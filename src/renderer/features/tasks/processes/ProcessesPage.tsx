import type { ReactElement } from 'react'
import { asList } from '@shared/text'
import { useSetting } from '@/engine/selectors'
import { SavedText } from '@/shell/settings/fields'
import { saveSettings } from '@/shell/settings/save'
import { TextSetting } from '@/shell/settings/setting-rows'
import { Button } from '@/ui/Button'
import { attempt } from '@/ui/overlays'

export function ProcessesPage(): ReactElement {
  const spare = useSetting('spare')
  return (
    <>
      <TextSetting
        name="memoryLimitMb"
        label="Memory warning"
        help="Megabytes for one session with all that it started. 0 turns it off."
      />
      <div className="flex flex-col items-start gap-2 py-3">
        <p className="font-medium">Spare list</p>
        <p className="-mt-1.5 text-xs text-faint">
          Stopping an agent ends all that it started, except these. One name a line; * matches any part of a
          command line.
        </p>
        <SavedText
          label="Spare list"
          rows={16}
          value={spare.join('\n')}
          onSave={(text) => saveSettings({ spare: asList(text.split('\n')) })}
        />
        <Button onClick={() => attempt(() => saveSettings({ spare: null }))}>Restore the default list</Button>
      </div>
    </>
  )
}
