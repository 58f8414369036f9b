import { useState } from 'react'
import type { CSSProperties, ReactElement } from 'react'
import { formatBytes } from '@shared/text'
import { Segmented } from '../Segmented'

interface Drawing {
  source: string
  width: number
  height: number
}

/** It has a drawing, or a problem. */
export interface Picture {
  bytes?: number
  drawing?: Drawing
  problem?: string
}

const WAYS = { beside: 'Side by side', swipe: 'Swipe', fade: 'Fade' }
const SIDES = { Before: 'text-bad', After: 'text-good' }
/** Shows through where a picture is transparent. */
const CHECKS =
  'bg-canvas bg-[repeating-conic-gradient(var(--color-line)_0_25%,transparent_0_50%)] bg-size-[16px_16px]'
const STAGE = 'grid min-h-0 flex-1 place-items-center [container-type:size]'

type Size = Pick<Drawing, 'width' | 'height'>

/** Both are drawn to one scale, so that a change of size shows. Neither is enlarged. */
const widthOf = ({ width }: Size, frame: Size): string =>
  `min(${width}px, ${(100 * width) / frame.width}cqw, ${(100 * width) / frame.height}cqh)`

function Caption({
  side,
  picture: { bytes, drawing },
}: {
  side: keyof typeof SIDES
  picture: Picture
}): ReactElement {
  const facts = [drawing && `${drawing.width} × ${drawing.height}`, bytes !== undefined && formatBytes(bytes)]
  return (
    <p className="flex flex-wrap justify-center gap-x-2 text-xs text-faint tabular-nums">
      <span className={`font-medium ${SIDES[side]}`}>{side}</span> {facts.filter(Boolean).join(' · ')}
    </p>
  )
}

/** Two versions of a picture, beside or over each other. One that was added or deleted has only one. */
export function PictureDiff({
  path,
  before,
  after,
}: {
  path: string
  before?: Picture
  after?: Picture
}): ReactElement {
  const [chosen, setChosen] = useState<keyof typeof WAYS>('beside')
  const [share, setShare] = useState(50)
  const [old, fresh] = [before?.drawing, after?.drawing]
  const way = old && fresh ? chosen : 'beside'
  const frame = {
    width: Math.max(1, old?.width ?? 0, fresh?.width ?? 0),
    height: Math.max(1, old?.height ?? 0, fresh?.height ?? 0),
  }
  const sides = (
    [
      ['Before', before],
      ['After', after],
    ] as const
  ).flatMap(([side, picture]) => (picture ? { side, picture } : []))
  const image = (side: string, drawing: Drawing, className: string): ReactElement => (
    <img
      src={drawing.source}
      alt={`${side}: ${path}`}
      draggable={false}
      className={className}
      style={{ width: widthOf(drawing, frame) }}
    />
  )
  const above: CSSProperties =
    way === 'swipe' ? { clipPath: `inset(0 0 0 ${share}%)` } : { opacity: share / 100 }

  return (
    <div
      className="flex min-h-0 flex-1 flex-col gap-2 p-3"
      onKeyDown={(event) => /^(Arrow|Page|Home|End)/.test(event.key) && event.stopPropagation()}
    >
      {way === 'beside' || !old || !fresh ? (
        <div className="flex min-h-0 flex-1 gap-3">
          {sides.map(({ side, picture }) => (
            <div key={side} role="group" aria-label={side} className="flex min-w-0 flex-1 flex-col gap-2">
              <Caption {...{ side, picture }} />
              <div className={STAGE}>
                {picture.drawing ? (
                  image(side, picture.drawing, `outline outline-line-strong ${CHECKS}`)
                ) : (
                  <p className="text-center wrap-anywhere text-soft">{picture.problem}</p>
                )}
              </div>
            </div>
          ))}
        </div>
      ) : (
        <>
          <div className="flex justify-around gap-3">
            {sides.map((one) => (
              <Caption key={one.side} {...one} />
            ))}
          </div>
          <div className={STAGE}>
            <div
              className={`relative outline outline-line-strong ${CHECKS}`}
              style={{ width: widthOf(frame, frame), aspectRatio: frame.width / frame.height }}
            >
              {image('Before', old, 'absolute')}
              <div className={`absolute inset-0 ${CHECKS}`} style={above}>
                {image('After', fresh, '')}
              </div>
              {way === 'swipe' && (
                <span
                  className="absolute -inset-y-1 w-0.5 -translate-x-1/2 bg-accent"
                  style={{ left: `${share}%` }}
                />
              )}
            </div>
          </div>
          <input
            type="range"
            aria-label={
              way === 'swipe' ? 'Where the new picture begins' : 'How much of the new picture shows'
            }
            className="mx-auto w-full max-w-64 accent-accent"
            value={share}
            onChange={({ target }) => setShare(target.valueAsNumber)}
          />
        </>
      )}
      {old && fresh && (
        <div className="flex justify-center text-xs">
          <Segmented label="Compare the pictures" choices={WAYS} value={way} onChange={setChosen} />
        </div>
      )}
    </div>
  )
}
