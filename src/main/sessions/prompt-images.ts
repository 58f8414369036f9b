// The images of a first prompt wait on the disk: a start can be long in coming, and a terminal takes only files.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import type { z } from 'zod'
import type { Image } from '@shared/chat'
import type { images as wireImages } from '@shared/fields'
import { mentionOf } from '@shared/text'

export const fromWire = (images: z.infer<typeof wireImages> = []): Image[] =>
  images.map(({ mimeType, data }) => ({
    mimeType,
    data: (typeof data === 'string' ? Buffer.from(data, 'base64') : Buffer.from(data)).toString('base64'),
  }))

export const saveImages = (folder: string, images: Image[]): string[] =>
  images.map(({ mimeType, data }, index) => {
    const path = join(folder, `image-${index + 1}.${mimeType.split('/')[1]}`)
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    writeFileSync(path, data, { encoding: 'base64', flush: true })
    return path
  })

export const readImages = (paths: string[] = []): Image[] =>
  paths.map((path) => ({
    mimeType: `image/${extname(path).slice(1)}` as Image['mimeType'],
    data: readFileSync(path, 'base64'),
  }))

export const withMentions = (prompt: string, paths: string[]): string =>
  paths.length > 0 ? `${prompt}\n\nAttached: ${paths.map(mentionOf).join('')}` : prompt
