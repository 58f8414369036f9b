// Redraws every icon in resources/ from icon.svg.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './lib/run.mjs'
import { ensureSystemPackages } from './lib/system.mjs'

const LINUX_SIZES = [16, 24, 32, 48, 64, 128, 256, 512]
const WINDOWS_SIZES = [16, 20, 24, 32, 40, 48, 64, 256]
const MACOS_SIZES = { ic11: 32, ic12: 64, ic07: 128, ic13: 256, ic08: 256, ic14: 512, ic09: 512, ic10: 1024 }
/** On Apple's grid an icon fills 824 of 1024 points. */
const MACOS_FILL = 824 / 1024

const resource = (name) => join(root, 'resources', name)
const logo = readFileSync(resource('icon.svg'), 'utf8')

function draw(size, fill = 1) {
  const svg = logo.replace(/viewBox="0 0 (\d+) \d+"/, (_, side) => {
    const [canvas, corner] = [side / fill, (side - side / fill) / 2]
    return `viewBox="${corner} ${corner} ${canvas} ${canvas}"`
  })
  return execFileSync('rsvg-convert', ['-w', size, '-h', size], { input: svg })
}

function ico() {
  const images = WINDOWS_SIZES.map((size) => draw(size))
  const directory = Buffer.alloc(6 + 16 * images.length)
  directory.writeUInt16LE(1, 2)
  directory.writeUInt16LE(images.length, 4)
  let offset = directory.length
  images.forEach((image, index) => {
    const entry = directory.subarray(6 + 16 * index)
    entry.fill(WINDOWS_SIZES[index] % 256, 0, 2)
    entry.writeUInt16LE(1, 4)
    entry.writeUInt16LE(32, 6)
    entry.writeUInt32LE(image.length, 8)
    entry.writeUInt32LE(offset, 12)
    offset += image.length
  })
  return Buffer.concat([directory, ...images])
}

function icnsBlock(type, content) {
  const header = Buffer.alloc(8, type)
  header.writeUInt32BE(header.length + content.length, 4)
  return Buffer.concat([header, content])
}

function icns() {
  const blocks = Object.entries(MACOS_SIZES).map(([type, size]) => icnsBlock(type, draw(size, MACOS_FILL)))
  return icnsBlock('icns', Buffer.concat(blocks))
}

await ensureSystemPackages(['librsvg2-bin'])
for (const size of LINUX_SIZES) writeFileSync(resource(`icons/${size}x${size}.png`), draw(size))
writeFileSync(resource('icon.ico'), ico())
writeFileSync(resource('icon.icns'), icns())
