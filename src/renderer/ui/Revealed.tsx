import type { ReactElement } from 'react'

const HIDDEN = /((?:(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])+)/u

const spell = (characters: string): string =>
  Array.from(characters, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`).join('')

/** Text in which characters that would hide or reorder part of it are spelled out. */
export function Revealed({ text }: { text: string }): ReactElement {
  return (
    <>
      {text.split(HIDDEN).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <span key={index} className="text-warn underline decoration-dotted">
            {spell(part)}
          </span>
        ),
      )}
    </>
  )
}
