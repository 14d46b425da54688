function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/))
}

/** Words of conversation and of reporting it, which a summary adds and drops without changing a detail. */
export const FILLER = wordSet(`
  according actually agent already always anything assistant currently ever everything get gets getting going good got
  great hey hmm kindly know let lets like likely looks made make makes making maybe mean means need needed needs oh ok
  okay one ones perfect please probably really remember right said say says see seems something still sure thank thanks
  thing things think told use used user uses using via want wanted wants way well without yeah yep never`)

/** On each line, words that count as the first: irregular forms, figures, and the commonest synonyms of a work log. */
const ALIKE = `
  2 two|3 three|4 four|5 five|6 six|7 seven|8 eight|9 nine|10 ten|11 eleven|12 twelve
  begin began begun|break broke broken|bring brought|build built|buy bought|catch caught|come came|draw drew drawn
  find found|forget forgot forgotten|give gave given|go went gone|hide hid hidden|hold held|keep kept|leave left
  lose lost|meet met|pay paid|run ran|send sent|take took taken|throw threw thrown|write wrote written
  child children|person people|index indices
  choose chose chosen pick picked|fail failure|fix resolve resolved|remove removal delete drop|show shown display
  change changed modify modified edit touch
  finish finished complete completed|latest newest|decide decision
  character char chars|config configuration|database db|directory dir folder|doc documentation|minute min mins
  repository repo|second sec secs`

export const SAME_AS: ReadonlyMap<string, string> = new Map(
  ALIKE.trim()
    .split(/\s*[|\n]\s*/)
    .map((line) => line.split(' '))
    .flatMap(([first = '', ...others]) => others.map((other) => [other, first] as const)),
)
