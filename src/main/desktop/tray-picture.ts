import type { Mood } from './tray-template'

export const PICTURE_SIZE = 32

type Colour = [red: number, green: number, blue: number]
/** Mid tones, which show on light and dark panels alike. */
const INDIGO: Colour = [0x7c, 0x82, 0xf0]
const AMBER: Colour = [0xf0, 0x9e, 0x2a]
const BLACK: Colour = [0, 0, 0]

interface Shape {
  colour: Colour
  /** How far inside its edge a point lies. */
  depth: (x: number, y: number) => number
}

function disc(left: number, top: number, radius: number, hole = -1): Shape {
  return {
    colour: INDIGO,
    depth(x, y) {
      const distance = Math.hypot(x - left, y - top)
      return Math.min(distance - hole, radius - distance)
    },
  }
}

const fourDiscs = (hole?: number): Shape[] => [9, 23].flatMap((x) => [9, 23].map((y) => disc(x, y, 6, hole)))

/** The logo's four agents: hollow at rest, solid at work, and one a diamond when it asks for you. */
const SHAPES: Record<Mood, Shape[]> = {
  quiet: fourDiscs(3.5),
  busy: fourDiscs(),
  waiting: [
    disc(6, 11, 4),
    disc(6, 26, 4),
    disc(21, 26, 4),
    { colour: AMBER, depth: (x, y) => (10.5 - Math.abs(x - 21.5) - Math.abs(y - 10.5)) / Math.SQRT2 },
  ],
}

/** Premultiplied blue, green, red and alpha bytes. A template has only a shape, which macOS colours. */
export function trayPicture(mood: Mood, isTemplate: boolean): Buffer {
  const pixels = Buffer.alloc(PICTURE_SIZE ** 2 * 4)
  for (const shape of SHAPES[mood]) {
    const [red, green, blue] = isTemplate ? BLACK : shape.colour
    for (let at = 0; at < PICTURE_SIZE ** 2; at++) {
      const inside = shape.depth((at % PICTURE_SIZE) + 0.5, Math.floor(at / PICTURE_SIZE) + 0.5)
      // A pixel on the edge is half covered.
      const cover = Math.min(1, inside + 0.5)
      if (cover > 0) pixels.set([blue * cover, green * cover, red * cover, 0xff * cover], at * 4)
    }
  }
  return pixels
}
