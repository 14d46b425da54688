import { joinNormalised, normalise } from './normalise.js'

/** A text that a session has met: a message, a summary, a request, or one line of these. */
export class Piece {
  private ownLines?: readonly Piece[]
  private ownNormalised?: string

  constructor(
    readonly text: string,
    /** Counts from 0 within its corpus. */
    readonly id: number,
    private readonly corpus: Corpus,
  ) {}

  /** Joined, they are the text. No token and no word runs from one into the next. A single line gives itself. */
  get lines(): readonly Piece[] {
    this.ownLines ??= splitLines(this.text).map((line) => this.corpus.pieceOf(line))
    return this.ownLines
  }

  get normalised(): string {
    if (this.ownNormalised === undefined) {
      const { lines, text } = this
      this.ownNormalised = lines.length === 1 ? normalise(text) : joinNormalised(lines.map((line) => line.normalised))
    }
    return this.ownNormalised
  }
}

/** The probes of one moment take turns among a context, its summary and a few earlier summaries. */
const LISTS_KEPT = 4

/**
 * Holds each text of a session once. The same lines turn up in messages, excerpts, summaries and requests, under every
 * strategy, so work that is done by the piece is done once. Make one for each session, so that its memory goes with it.
 */
export class Corpus {
  private readonly pieces = new Map<string, Piece>()
  private recentLists: (readonly Piece[])[] = []

  pieceOf(text: string): Piece {
    let piece = this.pieces.get(text)
    if (!piece) {
      piece = new Piece(text, this.pieces.size, this)
      this.pieces.set(text, piece)
    }
    return piece
  }

  /** A context as pieces. One that was asked for lately gives the same array, by which work on it can be remembered. */
  listOf(blocks: readonly string[]): readonly Piece[] {
    const isSame = (list: readonly Piece[]): boolean =>
      list.length === blocks.length && list.every(({ text }, place) => text === blocks[place])
    const list = this.recentLists.find(isSame) ?? blocks.map((block) => this.pieceOf(block))
    if (list !== this.recentLists[0])
      this.recentLists = [list, ...this.recentLists.filter((other) => other !== list)].slice(0, LISTS_KEPT)
    return list
  }
}

/** Remembers the result for each piece of one corpus. */
export function oncePerPiece<V>(compute: (piece: Piece) => V): (piece: Piece) => V {
  const known: (V | undefined)[] = []
  return (piece) => {
    // An array with wide gaps would turn into a slow dictionary.
    while (known.length <= piece.id) known.push(undefined)
    known[piece.id] ??= compute(piece)
    return known[piece.id] as V
  }
}

/** In both encodings a token can run on from a line break only into a blank line or a slash. */
const LINE_START = /(?!\/)[^\S\r\n]*\S/y

function splitLines(text: string): string[] {
  const lines: string[] = []
  let start = 0
  for (let end = text.indexOf('\n') + 1; end > 0; end = text.indexOf('\n', end) + 1) {
    LINE_START.lastIndex = end
    if (!LINE_START.test(text)) continue
    lines.push(text.slice(start, end))
    start = end
  }
  lines.push(text.slice(start))
  return lines
}
