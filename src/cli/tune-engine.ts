const V8_FLAGS = [
  // Optimise only what stays hot, inline little, and leave a pattern's first, interpreted run as it is.
  '--ticks-before-optimization=12',
  '--max-bytecode-size-for-early-opt=0',
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-regexp-peephole-optimization',
  // Each heap would else grow to four times what it holds, with the garbage of finished sessions.
  '--heap-growing-percent=100',
]

/**
 * V8 optimises each thread's code apart, and counts on spare cores for it. Our workers leave none, and the compiler
 * then takes two fifths of a run. The flags are for the whole process, so the command sets them and the library does
 * not. They are those of Node 20's V8: later ones lack some.
 */
export function tuneEngineForThreads(): void {
  if (!process.versions.v8.startsWith('11.')) return
  process.once('worker', () => {
    const { setFlagsFromString } = process.getBuiltinModule('node:v8')
    for (const flag of V8_FLAGS) setFlagsFromString(flag)
  })
}
