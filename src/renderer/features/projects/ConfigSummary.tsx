import type { ReactElement } from 'react'
import type { ProjectConfig } from '@shared/project-config'
import { asList } from '@shared/text'
import { Revealed } from '@/ui/Revealed'

const HEADINGS: Record<keyof ProjectConfig, string> = {
  copy: 'Copies into each new worktree',
  setup: 'Runs in each new worktree',
  run: 'Runs when you press Run',
  check: 'Runs before a task lands, and after each turn of a race',
  beforeTurn: 'Runs before each turn',
  sandboxHosts: 'Lets sandboxed tasks reach',
  sandboxReads: 'Lets sandboxed tasks read these keys of yours',
  fallback: 'Takes over unattended work at a usage limit',
}

/** What a `muster.json` would do, for the user to trust or not. */
export function ConfigSummary({ config }: { config: ProjectConfig }): ReactElement {
  return (
    <dl className="flex flex-col gap-2.5 rounded-md border bg-panel px-3 py-2.5">
      {Object.entries(HEADINGS).map(([key, heading]) => {
        const items = asList(config[key as keyof ProjectConfig])
        return (
          items.length > 0 && (
            <div key={key}>
              <dt className="mb-0.5 text-xs text-faint">{heading}</dt>
              <dd className="font-mono text-xs wrap-anywhere whitespace-pre-wrap select-text [font-variant-ligatures:none]">
                {/* Blank lines could push part of a command out of view. */}
                <Revealed text={items.join('\n').replace(/\n[ \t\n]*\n/g, '\n')} />
              </dd>
            </div>
          )
        )
      })}
    </dl>
  )
}
