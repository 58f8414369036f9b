import {
  ArrowLeft,
  ArrowRight,
  Camera,
  CodeXml,
  Ellipsis,
  RotateCw,
  Smartphone,
  SquareDashedMousePointer,
  X,
} from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import type { CommandId } from '@shared/commands'
import { messageOf } from '@shared/errors'
import { plural } from '@shared/text'
import { commandEntry, runCommand } from '@/shell/commands/run'
import { IconButton } from '@/ui/Button'
import { DropdownMenu } from '@/ui/Menu'
import type { MenuEntry } from '@/ui/Menu'
import { Notice } from '@/ui/Notice'
import { desktop } from '@/ui/desktop'
import { parseAddress, shortAddress } from './address'
import { act, isDrawn } from './pages'
import type { Page } from './pages'
import { goTo } from './tabs'
import type { PreviewTab } from './tabs'

const PRESSED = 'aria-pressed:bg-selected aria-pressed:text-accent'

interface Props {
  tab: PreviewTab
  page?: Page
  onNavigate: () => void
}

export function Toolbar({ tab, page, onNavigate }: Props): ReactElement {
  const [typed, setTyped] = useState<string>()
  const [problem, setProblem] = useState<string>()
  const url = page?.url ?? tab.url
  const { isLoading, canGoBack, canGoForward, errorCount = 0 } = page?.state ?? {}
  const noPage = isDrawn(page) ? undefined : 'No page is shown.'

  function type(text: string | undefined): void {
    setTyped(text)
    setProblem(undefined)
  }
  function submit(): void {
    try {
      goTo(tab.id, typed === undefined && url ? url : parseAddress(typed ?? '', url))
      onNavigate()
    } catch (error) {
      setProblem(messageOf(error))
    }
  }
  const runs = (command: CommandId): { command: CommandId; onClick: () => void } => ({
    command,
    onClick: () => runCommand(command),
  })
  const named = (label: string, command: CommandId): MenuEntry => ({ ...commandEntry(command), label })
  const entries = (): MenuEntry[] => [
    named('Open in Browser', 'preview.external'),
    { label: 'Copy Address', isDisabled: !url, run: () => desktop.writeClipboard(url) },
    named('Find in Page…', 'terminal.find'),
    'separator',
    named(tab.isPhoneWidth ? 'Full Width' : 'Phone Width', 'preview.phone'),
    named('Developer Tools', 'preview.devTools'),
    'separator',
    named('Pick an Element', 'preview.pick'),
    named('Send Screenshot and Errors…', 'preview.send'),
  ]

  return (
    <div className="@container shrink-0 border-b">
      <form
        aria-label="Preview"
        aria-busy={isLoading}
        className="relative flex h-9 items-center gap-0.5 px-1.5"
        onSubmit={(event) => {
          event.preventDefault()
          submit()
        }}
      >
        <IconButton
          label="Back"
          aria-disabled={!canGoBack}
          className="@max-3xs:hidden"
          {...runs('preview.back')}
        >
          <ArrowLeft />
        </IconButton>
        <IconButton
          label="Forward"
          aria-disabled={!canGoForward}
          className="@max-xs:hidden"
          {...runs('preview.forward')}
        >
          <ArrowRight />
        </IconButton>
        <IconButton
          label={isLoading ? 'Stop loading' : 'Reload'}
          hint={isLoading ? undefined : 'F5'}
          aria-disabled={!url}
          onClick={() => (isLoading ? act(tab.id, 'stop') : runCommand('preview.reload'))}
        >
          {isLoading ? <X /> : <RotateCw />}
        </IconButton>
        <input
          aria-label="Address"
          aria-invalid={problem !== undefined}
          placeholder="A port or an address"
          className="mx-1 h-6.5 min-w-0 flex-1 truncate rounded-md bg-selected px-2 text-xs text-soft focus:bg-canvas focus:text-ink"
          value={typed ?? shortAddress(url)}
          onChange={({ target }) => type(target.value)}
          onFocus={({ target }) => target.select()}
          onBlur={() => type(undefined)}
          onKeyDown={({ key }) => key === 'Escape' && onNavigate()}
        />
        <IconButton
          label="Phone width"
          aria-pressed={tab.isPhoneWidth ?? false}
          className={`@max-sm:hidden ${PRESSED}`}
          {...runs('preview.phone')}
        >
          <Smartphone />
        </IconButton>
        <IconButton
          label="Developer tools"
          hint="F12"
          refusal={noPage}
          className="@max-sm:hidden"
          {...runs('preview.devTools')}
        >
          <CodeXml />
        </IconButton>
        <IconButton
          label="Pick an element for the agent"
          aria-pressed={page?.state?.isPicking ?? false}
          refusal={noPage}
          className={`@max-xs:hidden ${PRESSED}`}
          {...runs('preview.pick')}
        >
          <SquareDashedMousePointer />
        </IconButton>
        <IconButton
          label={`Send a screenshot${errorCount > 0 ? ` and ${plural(errorCount, 'error')}` : ''} to the agent`}
          refusal={noPage}
          className="w-auto min-w-6 gap-1 px-1.25 @max-3xs:hidden"
          {...runs('preview.send')}
        >
          <Camera />
          {errorCount > 0 && <span className="text-xs font-medium text-bad tabular-nums">{errorCount}</span>}
        </IconButton>
        <DropdownMenu entries={entries}>
          <IconButton label="Preview options">
            <Ellipsis />
          </IconButton>
        </DropdownMenu>
        {isLoading && (
          <span className="absolute -bottom-px left-0 h-px w-11/12 bg-accent transition-[width] duration-3000 ease-out motion-reduce:transition-none starting:w-0" />
        )}
      </form>
      {problem && (
        <Notice kind="error" className="mx-1.5 mb-1.5">
          {problem}
        </Notice>
      )}
    </div>
  )
}
