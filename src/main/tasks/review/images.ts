import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { KiB, LIMITS } from '@shared/limits'
import { pictureTypeOf } from '@shared/picture-types'
import type { Git } from '../../git/git'

/** Git LFS may have to fetch an old version. */
const FILTER_TIMEOUT_MS = 30_000
const LFS_POINTER = /^version https:\/\/git-lfs\.\S+\n(?:.*\n)*?size (\d+)$/m

/** A picture as a checkout would have it, so also one that Git LFS or git-crypt holds. */
export async function readImage(
  git: Git,
  root: string,
  tree: string,
  path: string,
): Promise<Result<'review.image'>> {
  const mimeType = pictureTypeOf(path)
  if (!mimeType) throw new MusterError('invalid', `${path} is not a kind of picture that can be shown.`)
  const name = `${tree}:${path}`
  const found = await git(root, ['cat-file', '--batch-check=%(objecttype) %(objectsize)', '-z'], {
    input: `${name}\0`,
  })
  const stored = /^blob (\d+)$/.exec(found.text)?.[1]
  if (!stored) throw new MusterError('not_found', `That version of ${path} is not there.`)
  const pointer = Number(stored) < KiB ? (await git(root, ['cat-file', 'blob', name])).text : ''
  const size = Number(LFS_POINTER.exec(pointer)?.[1] ?? stored)
  if (size > LIMITS.imageBytes) return { mimeType, bytes: size }
  const { bytes } = await git(root, ['cat-file', '--filters', name], { timeoutMs: FILTER_TIMEOUT_MS })
  return {
    mimeType,
    bytes: bytes.length,
    data: bytes.length > LIMITS.imageBytes ? undefined : bytes.toString('base64'),
  }
}
