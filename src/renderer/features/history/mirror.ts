import type { MessagePage } from '@shared/transcripts'

/** What has been read of a conversation. */
export interface Mirror {
  /** Reaches to the end, and is followed. */
  tail: MessagePage
  /** Around a message that was jumped to, until the reader has closed the gap to the tail. */
  apart?: MessagePage
}

export const endOf = ({ from, messages }: MessagePage): number => from + messages.length

const touches = (a: MessagePage, b: MessagePage): boolean => a.from <= endOf(b) && b.from <= endOf(a)

export function joined(a: MessagePage, b: MessagePage): MessagePage {
  const [first, second] = a.from <= b.from ? [a, b] : [b, a]
  return {
    from: first.from,
    messages: first.messages.concat(second.messages.slice(endOf(first) - second.from)),
  }
}

export function withPage({ tail, apart }: Mirror, page: MessagePage): Mirror {
  const run = apart && touches(apart, page) ? joined(apart, page) : page
  return touches(run, tail) ? { tail: joined(run, tail) } : { tail, apart: run }
}
