// docs/architecture.md explains the order.
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { expect, it } from 'vitest'

const SOURCE = join(import.meta.dirname, '..', 'src')
const LAYERS =
  `cli index.ts agent api reports audit reproduce gate run replay probes scoring store stats strategies models
  details turns privacy sessions messages settings core text support`.split(/\s+/)

const files = readdirSync(SOURCE, { recursive: true }).filter((name) => /(?<!\.test)\.tsx?$/.test(name))
const layerOf = (file) => file.split(sep)[0].replace(/\.js$/, '.ts')
const importsOf = (file) =>
  [...readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)].map(([, path]) =>
    relative(SOURCE, join(SOURCE, dirname(file), path)),
  )

it('every folder has its place among the layers', () => {
  expect(files.filter((file) => !LAYERS.includes(layerOf(file)))).toEqual([])
})

it('a folder imports only from those below it, types included', () => {
  const upward = files.flatMap((file) =>
    importsOf(file)
      .filter((other) => LAYERS.indexOf(layerOf(other)) < LAYERS.indexOf(layerOf(file)))
      .map((other) => `${file} imports ${other}`),
  )
  expect(upward).toEqual([])
})
