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

it('no file imports itself through others, types included', () => {
  const stem = (file) => file.replace(/\.(js|tsx?)$/, '')
  const imports = new Map(files.map((file) => [stem(file), importsOf(file).map(stem)]))
  const circles = []
  const seen = new Set()
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' → '))
    if (seen.has(file)) return
    seen.add(file)
    for (const next of imports.get(file) ?? []) visit(next, [...path, file])
  }
  for (const file of imports.keys()) visit(file, [])
  expect(circles).toEqual([])
})
