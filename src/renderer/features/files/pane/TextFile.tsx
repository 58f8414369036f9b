import { selectAll } from '@codemirror/commands'
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react'
import type { ReactElement } from 'react'
import { useStore } from 'zustand'
import type { CommandId } from '@shared/commands'
import type { ErrorKind } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { useSetting } from '@/engine/selectors'
import type { Held } from '@/engine/store'
import { fontStack } from '@/features/agents/terminal/font'
import { LostBar } from '@/features/hosts/LostBar'
import { commandEntry } from '@/shell/commands/run'
import { dropTab } from '@/shell/navigation'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { Loading } from '@/ui/Loading'
import { ContextMenu } from '@/ui/Menu'
import type { MenuEntry } from '@/ui/Menu'
import { Segmented } from '@/ui/Segmented'
import { desktop, isMac } from '@/ui/desktop'
import { attempt, openDialog, toast } from '@/ui/overlays'
import { useIsPhone } from '@/ui/phone'
import { textOf } from '../buffers/buffer'
import type { Disk } from '../buffers/buffer'
import { bufferOf } from '../buffers/buffers'
import { FindBar } from '../editor/FindBar'
import { FileEditor, otherTextOf } from '../editor/file-editor'
import { keepTab, useJumps } from '../open'
import type { FileTab } from '../open'
import { GoToLine } from '../quick-open/QuickOpen'
import { useFilesView } from '../store'
import { useWatch } from '../use-watch'
import { Banners } from './Banners'
import { Preview, hasPreview } from './Preview'
import { SendDialog } from './SendDialog'
import { Toolbar } from './Toolbar'
import type { Excerpt } from './quote'
import { usePane } from './use-pane'

const COMMANDS: CommandId[] = [
  'file.save',
  'file.revert',
  'terminal.find',
  'file.line',
  'file.send',
  'file.wrap',
]
const ABSENCES: Partial<Record<ErrorKind, string>> = {
  not_found: 'This file is not there',
  too_large: 'This file is too large to open',
  unsupported: 'This file is not text',
}
/** iOS zooms in on anything smaller that is typed in. */
const PHONE_FONT_SIZE = 16

/** The files that were switched to their source, for as long as the window lasts. */
const shownAsSource = new Set<string>()

function formOf({ encoding = 'utf-8', hasBom, hasCrLf }: Disk): string {
  const name =
    encoding === 'utf-8' ? hasBom && 'UTF-8 with BOM' : encoding.toUpperCase().replace('WINDOWS', 'Windows')
  return [name, hasCrLf && 'CRLF'].filter(Boolean).join(' · ')
}

function Position({ editor }: { editor: FileEditor }): ReactElement {
  const { doc, selection } = useStore(editor.store)
  const { number, from } = doc.lineAt(selection.main.head)
  return (
    <span data-position className="shrink-0 text-faint tabular-nums phone:hidden">
      {number}:{selection.main.head - from + 1}
    </span>
  )
}

/** The selection, or else the cursor's line. */
function selectedLines({ view: { state } }: FileEditor): Excerpt['lines'] {
  const { main } = state.selection
  const { from, to } = main.empty ? state.doc.lineAt(main.head) : main
  const text = state.sliceDoc(from, to).replace(/\n$/, '')
  if (!text.trim()) return undefined
  return { first: state.doc.lineAt(from).number, last: state.doc.lineAt(from + text.length).number, text }
}

interface Props {
  task: Held<Task>
  tab: FileTab
  isFocused: boolean
}

export function TextFile({ task, tab, isFocused }: Props): ReactElement {
  const { id, taskId, path } = tab
  const buffer = useMemo(() => bufferOf(taskId, path), [taskId, path])
  const state = useStore(buffer.store)
  const { disk, edit, isSaving, readProblem } = state
  const content = useRef<HTMLDivElement>(null)
  const place = useRef<HTMLDivElement>(null)
  const [editor, setEditor] = useState<FileEditor>()
  const [findRequest, setFindRequest] = useState(0)
  const [isFresh, setFresh] = useState(false)
  const [wantsSource, setWantsSource] = useState(shownAsSource.has(id))
  const isPhone = useIsPhone()
  const wraps = useFilesView((view) => view.wraps) || isPhone
  const [fontSize, fontFamily] = [useSetting('fontSize'), fontStack(useSetting('fontFamily'))]
  const jump = useJumps((jumps) => jumps[id])
  useWatch(task, [path], () => buffer.refresh().then(() => setFresh(true)))

  const isTouched = edit !== undefined
  const [hadText, setHadText] = useState(false)
  const hasText = isTouched || disk?.version !== undefined
  if (hasText && !hadText) setHadText(true)
  if (!wantsSource && (jump ?? otherTextOf(state)) !== undefined) setWantsSource(true)
  const isPreview = hasText && hasPreview(path) && !wantsSource
  const shown = hasText && !isPreview ? editor : undefined

  // It stays while the file is away for a moment, and so keeps what Undo needs.
  useLayoutEffect(() => {
    if (!hadText || !place.current) return undefined
    const created = new FileEditor(place.current, buffer, path)
    setEditor(created)
    return () => created.dispose()
  }, [hadText, buffer, path])
  useEffect(() => editor?.wrap(wraps), [editor, wraps])
  useEffect(() => {
    if (wantsSource) shownAsSource.add(id)
    else shownAsSource.delete(id)
  }, [id, wantsSource])
  useEffect(() => {
    if (isTouched) keepTab(tab)
  }, [isTouched, tab])
  useEffect(() => {
    if (!jump || !shown || !isFresh) return
    shown.goTo(jump)
    useJumps.setState({ [id]: undefined })
  }, [id, jump, shown, isFresh])

  function focus(): void {
    const scroller = isPreview ? content.current?.querySelector<HTMLElement>('[data-scroller]') : undefined
    const target = shown?.view ?? scroller ?? content.current
    target?.focus()
  }
  function choose(choice: () => void): void {
    editor?.undoably(choice)
    focus()
  }
  async function save(): Promise<void> {
    if (await buffer.save()) return
    editor?.showFirstDifference()
    toast('Not saved yet: choose what to keep, above the file.')
  }
  const copy = async (): Promise<void> => {
    const text = shown?.view.state.selection.ranges.map(({ from, to }) => shown.view.state.sliceDoc(from, to))
    if (text?.some(Boolean)) await desktop.writeClipboard(text.join('\n'))
  }
  function insert(text: string): void {
    shown?.view.dispatch(shown.view.state.replaceSelection(text.replaceAll('\r\n', '\n')), {
      scrollIntoView: true,
    })
    focus()
  }
  const paste = async (): Promise<void> => insert(await desktop.readClipboard())
  function find(): void {
    setWantsSource(true)
    setFindRequest((request) => request + 1)
  }
  const when = <Run,>(applies: unknown, run: Run): Run | undefined => (applies ? run : undefined)

  usePane(id, isFocused, {
    focus,
    find,
    ...(shown && { copy, paste }),
    content: shown ?? isPreview,
    commands: {
      save: when(isTouched, save),
      revert: isTouched ? () => choose(() => buffer.discard()) : undefined,
      line: when(hasText, () => openDialog(<GoToLine tab={tab} lines={editor?.view.state.doc.lines ?? 1} />)),
      send: when(hasText, () => {
        const excerpt = { path, lines: shown && selectedLines(shown), isUnsaved: isTouched }
        openDialog(<SendDialog task={task} excerpt={excerpt} />)
      }),
      preview: when(hasText && hasPreview(path), () => setWantsSource(isPreview)),
      wrap: when(shown && !isPhone, () => useFilesView.setState({ wraps: !wraps })),
    },
  })

  const entries = (): MenuEntry[] => {
    const isDisabled = shown?.view.state.selection.main.empty
    return [
      commandEntry('file.send'),
      'separator',
      { label: 'Cut', isDisabled, run: () => copy().then(() => insert('')) },
      { label: 'Copy', isDisabled, run: () => copy().then(focus) },
      { label: 'Paste', run: paste },
      { label: 'Select All', run: () => shown && selectAll(shown.view) && focus() },
      'separator',
      commandEntry('terminal.find'),
      commandEntry('file.line'),
    ]
  }
  const isTooLongToKeep = textOf(state).length > LIMITS.clientStateLength / 2

  return (
    <div data-file={id} className="flex h-full flex-col">
      <Toolbar task={task} tab={tab} commands={COMMANDS}>
        {disk && formOf(disk) && <span className="shrink-0 text-faint phone:hidden">{formOf(disk)}</span>}
        {shown && <Position editor={shown} />}
        {hasText && hasPreview(path) && (
          <div className="*:*:h-5.5!">
            <Segmented
              label="Show as"
              choices={['Preview', 'Source']}
              value={isPreview ? 'Preview' : 'Source'}
              onChange={(value) => setWantsSource(value === 'Source')}
            />
          </div>
        )}
        {isTouched && (
          <Button
            look="quiet"
            className="h-6! text-accent!"
            title={isMac ? '⌘S' : 'Ctrl+S'}
            aria-busy={isSaving}
            onClick={() => attempt(() => save().finally(focus))}
          >
            {isSaving ? 'Saving…' : 'Save'}
          </Button>
        )}
      </Toolbar>
      <LostBar
        host={task.host}
        consequence={
          isTooLongToKeep
            ? 'Edits to a file this large last only while this window does.'
            : 'This file may be out of date. Your edits are kept here until it is back.'
        }
      />
      <Banners buffer={buffer} task={task} choose={choose} save={save} />
      {shown && findRequest > 0 && (
        <FindBar
          editor={shown}
          request={findRequest}
          onClose={() => {
            setFindRequest(0)
            focus()
          }}
        />
      )}
      <div
        ref={content}
        data-file-content
        tabIndex={-1}
        className="relative isolate min-h-0 flex-1 outline-none"
      >
        <ContextMenu entries={entries}>
          <div
            ref={place}
            hidden={!hasText || isPreview}
            className="h-full"
            style={{ fontFamily, fontSize: isPhone ? PHONE_FONT_SIZE : fontSize }}
            onKeyDown={({ key }) => key === 'Escape' && setFindRequest(0)}
          />
        </ContextMenu>
        {isPreview && <Preview task={task} path={path} text={textOf(state)} />}
        {!hasText && disk?.absence && (
          <Empty
            title={ABSENCES[disk.absence.kind] ?? 'This file cannot be opened'}
            text={disk.absence.message}
          >
            <Button onClick={() => dropTab(tab)}>Close tab</Button>
          </Empty>
        )}
        {!hasText && !disk && !task.isStale && <Loading error={readProblem}>Reading the file…</Loading>}
      </div>
    </div>
  )
}
