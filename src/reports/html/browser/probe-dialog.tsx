/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { NO_PROBE } from './address.js'
import { CopyButton } from './copy-button.js'
import type { PageState } from './page-state.js'
import { ProbeDetail } from './probe-detail.js'
import type { Entry } from './table-data.js'

/** Open while the address names a probe. Its head stays put, and the rest scrolls under it. */
export function ProbeDialog({ probe, ...state }: PageState & { probe?: Entry }): VNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const pressed = useRef<EventTarget | null>(null)
  const close = (): void => state.go(NO_PROBE)
  useLayoutEffect(() => {
    if (!probe) return dialog.current?.close()
    if (!dialog.current?.open) dialog.current?.showModal()
    for (const text of dialog.current?.querySelectorAll('pre') ?? [])
      text.scrollTop = (text.querySelector('mark')?.offsetTop ?? 0) - text.clientHeight / 2
  }, [probe])

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes it too.
    <dialog
      ref={dialog}
      aria-labelledby="probe-title"
      onClose={() => probe && !dialog.current?.open && close()}
      // A selection that is dragged out of the dialog also ends in a click on the backdrop.
      onPointerDown={({ target }) => (pressed.current = target)}
      onClick={({ target }) => target === dialog.current && pressed.current === target && close()}
    >
      {probe && (
        <>
          <div class="head">
            <h2 id="probe-title">{state.table.texts[probe.title] || '(no question)'}</h2>
            <button type="button" onClick={close}>
              Close
            </button>
            <CopyButton label="Copy link" text={location.href} />
          </div>
          <ProbeDetail key={JSON.stringify([probe.session, probe.id])} {...state} probe={probe} />
        </>
      )}
    </dialog>
  )
}
