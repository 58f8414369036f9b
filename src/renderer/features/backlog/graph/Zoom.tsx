import { Minus, Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { IconButton } from '@/ui/Button'

const ZOOMS = [0.25, 0.4, 0.6, 0.8, 1]

export const zoomedBy = (zoom: number, step: number): number => ZOOMS[ZOOMS.indexOf(zoom) + step] ?? zoom

export function Zoom({ zoom, onStep }: { zoom: number; onStep: (step: number) => void }): ReactElement {
  return (
    <div className="flex shrink-0 items-center">
      <IconButton label="Zoom out" hint="-" onClick={() => onStep(-1)}>
        <Minus />
      </IconButton>
      <span className="w-10 text-center tabular-nums">{zoom * 100}%</span>
      <IconButton label="Zoom in" hint="+" onClick={() => onStep(1)}>
        <Plus />
      </IconButton>
    </div>
  )
}
