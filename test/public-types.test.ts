// A program has to be able to name every type that it is handed, and a released name may not go.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { memoize } from '../src/support/collections.js'
import { scratch } from './run-cli.js'

const ROOT = join(import.meta.dirname, '..')
const ENTRIES = ['index', 'agent/index', 'core/index']
/** These only compute other types, such as the options from the table of settings. */
const MACHINERY = new Set(['Options', 'NamesWith', 'Defaults', 'Shares'])

const moduleAt = memoize((file) => {
  const text = readFileSync(file, 'utf8').replace(/\/\*[\s\S]*?\*\//g, '')
  const beside = (path) => join(dirname(file), path.replace(/\.js$/, '.d.ts'))
  const linked = (verb) =>
    [...text.matchAll(new RegExp(`^${verb} (?:type )?\\{([^}]*)\\} from '(\\.[^']*)'`, 'gm'))].flatMap(
      ([, names, path]) =>
        [...names.matchAll(/(?:type )?(\w+)(?: as (\w+))?/g)].map(([, name, alias = name]) => [
          alias,
          [beside(path), name],
        ]),
    )
  const own = text.split(/^(?=export |declare |type |interface |import )/m).flatMap((statement) => {
    const [, exported, kind, name] =
      /^(export )?(?:declare )?(interface|type|class|function|const) (\w+)/.exec(statement) ?? []
    return name ? [[name, { file, name, statement, exported, isType: kind === 'interface' || kind === 'type' }]] : []
  })
  const starred = [...text.matchAll(/^export (?:type )?\* from '(.*)'/gm)].map(([, path]) => beside(path))
  return { own: new Map(own), imported: new Map(linked('import')), passedOn: new Map(linked('export')), starred }
})

function declarationOf(file, name) {
  const { own, imported, passedOn, starred } = moduleAt(file)
  const link = imported.get(name) ?? passedOn.get(name)
  return own.get(name) ?? (link ? declarationOf(...link) : starred.map((one) => declarationOf(one, name)).find(Boolean))
}

function exportsOf(file) {
  const { own, passedOn, starred } = moduleAt(file)
  const names = [...passedOn.keys(), ...[...own.values()].filter(({ exported }) => exported).map(({ name }) => name)]
  return [...names.flatMap((name) => declarationOf(file, name) ?? []), ...starred.flatMap(exportsOf)]
}

it('the package exports the types that it did, and every type that those mention', async () => {
  const out = scratch()
  const flags = ['-p', 'tsconfig.build.json', '--emitDeclarationOnly', '--noCheck', '--outDir', out]
  execFileSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags], { cwd: ROOT })
  const byEntry = ENTRIES.map((entry) => [entry, exportsOf(join(out, `${entry}.d.ts`))])

  const exported = new Set(byEntry.flatMap(([, all]) => all))
  const reached = new Set(exported)
  for (const { file, statement } of reached) {
    for (const name of statement.replace(/'[^']*'|"[^"]*"/g, '').match(/\b[A-Z]\w+/g) ?? []) {
      const mentioned = declarationOf(file, name)
      if (mentioned?.isType && !MACHINERY.has(name)) reached.add(mentioned)
    }
  }
  const missing = [...reached].filter((one) => one.exported && !exported.has(one))
  expect(missing.map(({ file, name }) => `${file.slice(out.length)} ${name}`)).toEqual([])

  const types = byEntry.flatMap(([entry, all]) =>
    all.filter(({ isType }) => isType).map(({ name }) => `${entry} ${name}\n`),
  )
  await expect([...new Set(types)].sort().join('')).toMatchFileSnapshot('exported-types.txt')
})
