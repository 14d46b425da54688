import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { describe, expect, it, onTestFinished } from 'vitest'
import { scratch } from '../../test/run-cli.js'
import { InputError } from '../support/errors.js'
import { lockRunFolder } from './run-folder.js'

describe("a run folder's lock", () => {
  it('has one owner at a time, and leaves no lock behind', () => {
    const dir = scratch()
    const unlock = lockRunFolder(dir)
    expect(() => lockRunFolder(dir)).toThrow(InputError)
    unlock()
    lockRunFolder(dir)()
    expect(readdirSync(dir)).toEqual(['.gitignore'])
  })

  it('holds while its owner spins, and is free as soon as the owner is killed', async () => {
    const dir = scratch()
    const script = `import { lockRunFolder } from '${new URL('./run-folder.ts', import.meta.url)}'
      lockRunFolder(process.argv[1])
      process.stdout.write('held', () => { for (;;); })`
    const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, dir])
    onTestFinished(() => void owner.kill('SIGKILL'))
    await once(owner.stdout, 'data')
    expect(() => lockRunFolder(dir)).toThrow('is in use')
    owner.kill('SIGKILL')
    await once(owner, 'exit')
    lockRunFolder(dir)()
  })
})
