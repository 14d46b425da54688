/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'

export function CopyButton({ label, text }: { label: string; text: string }): VNode {
  const [news, setNews] = useState<string>()
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text)
      setNews('Copied')
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      prompt('Copy this:', text)
    }
  }
  return (
    <button type="button" aria-live="polite" onClick={copy} onBlur={() => setNews(undefined)}>
      {news ?? label}
    </button>
  )
}
