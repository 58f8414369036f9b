import { clsx } from 'clsx'
import { Square, SquareCheck } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement, ReactNode } from 'react'
import { MusterError } from '@shared/errors'
import type { AgentRequest, RequestOption } from '@shared/requests'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Notice } from '@/ui/Notice'
import { Revealed } from '@/ui/Revealed'
import { toast } from '@/ui/overlays'
import { isTextField } from '@/ui/selection'
import { focusUnasked } from '@/ui/unasked-focus'
import { useAction } from '@/ui/use-action'
import { useSeen } from '@/ui/use-seen'
import { RequestDetails } from './RequestDetails'
import { forgetDraftAnswer, useDraftAnswer } from './use-draft-answer'

function optionForKey(options: RequestOption[], key: string): RequestOption | undefined {
  if (/^[1-9]$/.test(key)) return options[Number(key) - 1]
  const effect = { y: 'allow', n: 'deny' }[key.toLowerCase()]
  return options.find((option) => option.effect === effect)
}

interface Props {
  request: Held<AgentRequest>
  takesFocus?: boolean
  className?: string
  onAnswered?: () => void
  /** Shown in place of options, for a request that has none. */
  children?: ReactNode
}

/** One request and the ways to answer it. Key it by the request's id, so that each has to be seen afresh. */
export function RequestCard({ request, takesFocus, className, onAnswered, children }: Props): ReactElement {
  const { id, kind, options, isMultiple } = request
  const { isSeen, startAgain } = useSeen()
  const { run, error } = useAction()
  const [text, setText] = useDraftAnswer(id)
  const [ticked, setTicked] = useState<RequestOption[]>([])
  const [textOption, setTextOption] = useState(
    options.find((option) => option.text === 'required') ?? options.find((option) => option.text),
  )
  const [hasMoreToRead, setMoreToRead] = useState(false)
  const body = useRef<HTMLDivElement>(null)
  const commandBox = useRef<HTMLPreElement>(null)
  const field = useRef<HTMLInputElement>(null)
  const isTickable = ({ effect, text: takes }: RequestOption): boolean =>
    Boolean(isMultiple) && effect === 'answer' && takes !== 'required'

  useEffect(() => (takesFocus ? focusUnasked(() => body.current?.focus()) : undefined), [takesFocus])

  /** Turns the page if the end of the command is still below it. */
  function showsMoreOfCommand(): boolean {
    if (!body.current || !commandBox.current) return false
    const { bottom, height } = body.current.getBoundingClientRect()
    const isHidden = commandBox.current.getBoundingClientRect().bottom > bottom + 1
    if (isHidden) body.current.scrollBy(0, height * 0.9)
    setMoreToRead(isHidden)
    return isHidden
  }

  function answer([option, ...more]: RequestOption[]): void {
    if (!option) return
    if (!isSeen || (option.effect === 'allow' && showsMoreOfCommand())) return startAgain()
    const words = [option, ...more].some((one) => one.text) && text.trim() ? text : undefined
    run(async () => {
      try {
        const others = more.map((other) => other.id)
        await engineOf(request).call('requests.answer', { id, option: option.id, more: others, text: words })
        forgetDraftAnswer(id)
        onAnswered?.()
      } catch (problem) {
        // The card is about to go, and could not say so.
        if (problem instanceof MusterError && problem.kind === 'not_found') toast(problem.message)
        else throw problem
      }
    })
  }

  function choose(option: RequestOption): void {
    if (!isSeen) return startAgain()
    if (isTickable(option)) {
      const isTicked = ticked.some((other) => other.id === option.id)
      return setTicked(isTicked ? ticked.filter((other) => other.id !== option.id) : [...ticked, option])
    }
    if (option.text === 'required' && !text.trim()) {
      setTextOption(option)
      return field.current?.focus()
    }
    answer(option.effect === 'answer' ? [...ticked, option] : [option])
  }

  function submit(): void {
    if (textOption && text.trim()) choose(textOption)
    else answer(ticked)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, repeat, target, ctrlKey, metaKey, altKey, nativeEvent } = event
    if (ctrlKey || metaKey || altKey || nativeEvent.isComposing) return
    const isTyping = isTextField(target)
    const option = isTyping ? undefined : optionForKey(options, key)
    const submits = key === 'Enter' && (isTyping || (isMultiple && target === body.current))
    // A held Enter would also press whichever button has the keyboard.
    if (repeat && (option || key === 'Enter')) startAgain()
    else if (option) choose(option)
    else if (submits) submit()
    else if (isTyping && key === 'Escape') body.current?.focus()
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  const isList = kind === 'question' || options.some(({ description }) => description)
  return (
    <section
      aria-label={kind === 'question' ? 'Question' : 'Request'}
      className={clsx('flex min-h-0 flex-col', className)}
      onKeyDown={onKeyDown}
    >
      <div
        ref={body}
        tabIndex={0}
        className="flex min-h-12 flex-col gap-2.5 overflow-y-auto px-4 py-3 outline-none *:shrink-0 phone:min-h-24 phone:shrink-10"
      >
        <RequestDetails request={request} commandBox={commandBox} />
      </div>
      <div className="flex max-h-[50cqh] shrink-0 flex-col gap-2 overflow-y-auto px-4 pt-1 pb-3 *:shrink-0 phone:min-h-13 phone:shrink">
        {hasMoreToRead && (
          <Notice kind="warning">The command is longer than the view. Read to its end first.</Notice>
        )}
        {error && <Notice kind="error">{error}</Notice>}
        <div className={clsx('flex gap-1.5 phone:gap-2', isList ? 'flex-col' : 'flex-wrap')}>
          {options.map((option, index) => {
            const isTicked = ticked.some((other) => other.id === option.id)
            return (
              <Button
                key={option.id}
                look={index === 0 && option.effect === 'allow' && !isList ? 'primary' : 'plain'}
                aria-disabled={!isSeen}
                aria-pressed={isTickable(option) ? isTicked : undefined}
                className="h-auto! min-h-7 max-w-full justify-start py-1 text-left whitespace-normal! phone:grow phone:justify-center phone:px-4"
                onClick={() => choose(option)}
              >
                <kbd aria-hidden className="font-sans text-xs font-normal tabular-nums phone:hidden">
                  {index < 9 && index + 1}
                </kbd>
                {isTickable(option) && (isTicked ? <SquareCheck className="text-accent" /> : <Square />)}
                <span className="min-w-0 wrap-anywhere">
                  <Revealed text={option.label} />
                  {option.description && (
                    <span className="ml-2 font-normal text-faint">
                      {' '}
                      <Revealed text={option.description} />
                    </span>
                  )}
                </span>
              </Button>
            )
          })}
          {children}
        </div>
        {(textOption ?? isMultiple) && (
          <div className="flex gap-1.5">
            {textOption && (
              <input
                ref={field}
                type={request.isSecret ? 'password' : 'text'}
                aria-label={textOption.effect === 'deny' ? 'Reason' : 'Your answer'}
                placeholder={
                  textOption.effect === 'deny'
                    ? `${textOption.label}, and say what to do instead`
                    : 'Your own answer'
                }
                className="field h-7"
                value={text}
                onChange={({ target }) => setText(target.value)}
              />
            )}
            {isMultiple && (
              <Button
                look="primary"
                aria-disabled={!isSeen || (ticked.length === 0 && !text.trim())}
                onClick={submit}
              >
                Send answer
              </Button>
            )}
          </div>
        )}
      </div>
    </section>
  )
}
