import { Tabs } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { Button } from './Button'
import { Dialog, DialogFooter } from './Dialog'
import { Notice } from './Notice'
import { closeDialog } from './overlays'

interface Props {
  title: string
  pages: Record<string, ReactElement>
  firstPage?: string
  problems: string[]
  /** Says where the values are kept. */
  footer: ReactNode
}

/** A dialog of settings pages. */
export function PagedDialog({ title, pages, firstPage, problems, footer }: Props): ReactElement {
  return (
    <Dialog title={title} isTitleHidden className="h-150 w-200">
      <Tabs.Root
        orientation="vertical"
        defaultValue={firstPage && firstPage in pages ? firstPage : Object.keys(pages)[0]}
        className="flex min-h-0 flex-1 phone:flex-col"
      >
        <div className="w-44 shrink-0 overflow-y-auto border-r bg-panel p-2 max-md:w-36 phone:w-full! phone:border-r-0 phone:border-b">
          <p
            aria-hidden
            className="truncate px-2 pt-2 pb-3 text-base font-semibold phone:hidden short:hidden"
          >
            {title}
          </p>
          <Tabs.List className="flex flex-col gap-px outline-none phone:flex-row phone:overflow-x-auto">
            {Object.keys(pages).map((name) => (
              <Tabs.Trigger
                key={name}
                value={name}
                className="h-7 shrink-0 rounded-md px-2 text-left text-soft hover:bg-hover data-[state=active]:bg-selected data-[state=active]:text-ink"
              >
                {name}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
        </div>
        {Object.entries(pages).map(([name, page]) => (
          <Tabs.Content
            key={name}
            value={name}
            className="min-w-0 flex-1 overflow-y-auto px-6 py-2 phone:px-4"
          >
            {problems.map((problem) => (
              <Notice key={problem} kind="warning" className="mt-3">
                {problem}
              </Notice>
            ))}
            {page}
          </Tabs.Content>
        ))}
      </Tabs.Root>
      <DialogFooter>
        <div className="mr-auto min-w-0 truncate text-xs text-faint select-text">{footer}</div>
        <Button onClick={closeDialog}>Done</Button>
      </DialogFooter>
    </Dialog>
  )
}
