import type { ReactElement, ReactNode } from 'react'

export function Empty({
  title,
  text,
  children,
}: {
  title: string
  text: ReactNode
  children?: ReactNode
}): ReactElement {
  return (
    <div className="flex h-full flex-1 flex-col items-center justify-center gap-1.5 p-8 text-center">
      <h2 className="text-base font-semibold">{title}</h2>
      <p className="max-w-md wrap-anywhere text-soft">{text}</p>
      <div className="mt-3 flex flex-wrap justify-center gap-2">{children}</div>
    </div>
  )
}
