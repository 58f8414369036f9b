import { FileDiff } from 'lucide-react'
import type { ReactElement } from 'react'
import { nameOf } from '@/features/files/paths'
import type { TabOf } from '@/shell/feature'
import { TabFrame } from '@/shell/layout/TabFrame'
import { tabsOf } from '@/shell/layout/layout'
import { currentLayout, useWorkspace } from '@/shell/store'
import { desktop } from '@/ui/desktop'
import { SCOPES } from '../changes/scopes'

export function DiffTab({ tab }: { tab: TabOf<'diff'> }): ReactElement {
  const { path, scope } = tab
  const name = nameOf(path)
  const hasTwin = useWorkspace((state) =>
    tabsOf(currentLayout(state)).some(
      (other) => other.kind === 'diff' && other.path !== path && nameOf(other.path) === name,
    ),
  )
  const folder = hasTwin ? path.slice(0, -name.length - 1) : ''
  return (
    <TabFrame
      tab={tab}
      name={name}
      status={folder ? `diff, in ${folder}` : 'diff'}
      icon={<FileDiff className="text-faint" />}
      tooltip={() => `${path} · ${SCOPES[scope]}`}
      detail={<span className="truncate text-xs text-faint">{folder ? `diff · ${folder}` : 'diff'}</span>}
      menu={() => [{ label: 'Copy Path', run: () => desktop.writeClipboard(path) }]}
    />
  )
}
