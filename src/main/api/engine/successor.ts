// An engine that ends to make way leaves the flags of `muster serve` for whoever starts the next.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { readJson, replaceFile } from '../../store/files'

const fileIn = (home: string): string => join(home, 'run', 'successor.json')

export const noteSuccessor = (home: string, flags: string[]): void =>
  replaceFile(fileIn(home), JSON.stringify(flags))
export const forgetSuccessor = (home: string): void => rmSync(fileIn(home), { force: true })
export const successorFlags = (home: string): string[] | undefined =>
  z.array(z.string()).safeParse(readJson(fileIn(home))).data
