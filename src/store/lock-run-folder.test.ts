import { readdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../test/run-cli.js'
import { InputError } from '../support/errors.js'
import { lockRunFolder } from './lock-run-folder.js'

describe("a run folder's lock", () => {
  it('has one owner at a time, and leaves nothing behind', () => {
    const dir = scratch()
    const unlock = lockRunFolder(dir)
    expect(() => lockRunFolder(dir)).toThrow(InputError)
    expect(() => lockRunFolder(dir)).toThrow(`in use by process ${process.pid}`)
    unlock()
    lockRunFolder(dir)()
    expect(readdirSync(dir)).toEqual([])
  })

  it('is not held by an earlier process that had the same id', () => {
    const dir = scratch()
    const unlock = lockRunFolder(dir)
    const [name] = readdirSync(dir)
    renameSync(join(dir, name), join(dir, name.split('_').with(3, 'earlier').join('_')))
    unlock()
    lockRunFolder(dir)()
    expect(readdirSync(dir)).toEqual([])
  })

  it.each([-120, 120])('is held from another machine until its time is %i s off', (seconds) => {
    const dir = scratch()
    const file = join(dir, '.bothways-lock_elsewhere_7_1_a')
    writeFileSync(file, '')
    expect(() => lockRunFolder(dir)).toThrow('process 7 on another machine')
    utimesSync(file, new Date(), new Date(Date.now() + seconds * 1000))
    lockRunFolder(dir)()
    expect(readdirSync(dir)).toEqual([])
  })
})
