import type { NativeImage, Rectangle, WebContents } from 'electron'
import { MiB } from '@shared/limits'
import { PREVIEW_LIMITS } from '@shared/preview'
import type { Capture } from '@shared/preview'
import { inTime } from './in-time'

/** Models refuse an image of more than about 5 MB as base64. */
const LARGEST_PNG = 3 * MiB
const JPEG_QUALITY = 80

function encode(shot: NativeImage): Capture['image'] {
  const { width, height } = shot.getSize()
  const longest = width > height ? 'width' : 'height'
  const image =
    Math.max(width, height) > PREVIEW_LIMITS.pixels ? shot.resize({ [longest]: PREVIEW_LIMITS.pixels }) : shot
  const png = image.toPNG()
  return png.length <= LARGEST_PNG
    ? { mimeType: 'image/png', data: png.toString('base64') }
    : { mimeType: 'image/jpeg', data: image.toJPEG(JPEG_QUALITY).toString('base64') }
}

/** What is in view, or the part of it in `box`. */
export async function screenshot(page: WebContents, box?: Rectangle): Promise<Capture['image']> {
  const shot = await inTime(page.capturePage(box))
  if (shot.isEmpty()) throw new Error('The page has drawn nothing yet.')
  return encode(shot)
}
