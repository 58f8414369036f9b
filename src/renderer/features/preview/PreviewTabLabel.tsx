import { Globe } from 'lucide-react'
import type { ReactElement } from 'react'
import { TabFrame } from '@/shell/layout/TabFrame'
import { siteOf } from './address'
import { isDrawn, usePages } from './pages'
import type { PreviewTab } from './tabs'

export function PreviewTabLabel({ tab }: { tab: PreviewTab }): ReactElement {
  const title = usePages(({ [tab.id]: page }) => (isDrawn(page) ? page?.state?.title : undefined))
  const site = siteOf(tab.url)
  return (
    <TabFrame
      tab={tab}
      // A page chooses its title, so that cannot be all that names it.
      name={site || 'Preview'}
      icon={<Globe className="text-faint" />}
      detail={title && <span className="truncate text-faint">{title}</span>}
      tooltip={() => <span className="line-clamp-4 wrap-anywhere">{tab.url || 'Preview'}</span>}
    />
  )
}
