import { statSync } from 'node:fs'
import { symlink } from 'node:fs/promises'

/**
 * Makes a link again from what `readlink` said of it. On Windows a symbolic link takes a privilege that users lack,
 * so npm and pnpm link folders by junctions, which read as links with a full path.
 */
export async function makeLink(target: Buffer, path: Buffer): Promise<void> {
  const mayBeJunction = process.platform === 'win32' && /^[a-z]:\\/i.test(String(target))
  if (mayBeJunction && !statSync(target, { throwIfNoEntry: false })?.isFile())
    return symlink(String(target), String(path), 'junction')
  return symlink(target, path)
}
