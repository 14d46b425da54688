import { dirname, isAbsolute, join } from 'node:path'
import type { z } from 'zod'
import type { MatrixOptions } from '../api/bench-matrix.js'
import { isPluginPath } from '../strategies/plugins/load-plugin.js'
import { readText } from '../support/read-text.js'
import { configSchema } from './config-schema.js'
import { readYaml } from './read-yaml.js'

/** `promptFile` is where `prompt` was read from, for the gate to look up in git and to note in a baseline. */
type ConfigOptions = MatrixOptions & { promptFile?: string }

/** A config file as options for `benchMatrix`. */
export function readConfig(path: string): ConfigOptions {
  return configOptions(readYaml(path, configSchema), path)
}

export function configOptions(config: z.output<typeof configSchema>, path: string): ConfigOptions {
  const { version: _version, paths, probes, prompt, cacheDir, out, strategies, windows, judges, ...rest } = config
  const beside = (file: string): string => (isAbsolute(file) ? file : join(dirname(path), file))
  const located = (use: string): string => (isPluginPath(use) ? beside(use) : use)
  return {
    ...rest,
    paths: asList(paths)?.map(beside),
    probes: probes && beside(probes),
    prompt: prompt && readText(beside(prompt), 'the prompt'),
    promptFile: prompt && beside(prompt),
    cacheDir: cacheDir && beside(cacheDir),
    out: out && beside(out),
    strategies: asList(strategies)?.map((one) =>
      typeof one === 'string' ? located(one) : { ...one, use: located(one.use) },
    ),
    windows: asList(windows),
    judges: asList(judges),
  }
}

function asList<T>(value: T | T[] | undefined): T[] | undefined {
  if (value === undefined) return undefined
  return Array.isArray(value) ? value : [value]
}
