export type Child = Node | string | false | undefined

/** Strings become text nodes, so recorded text is never read as markup. */
export function element(tag: string, className: string, ...children: Child[]): HTMLElement {
  const node = document.createElement(tag)
  if (className) node.className = className
  for (const child of children) if (child) node.append(child)
  // What may scroll has to be within reach of the keyboard.
  if (tag === 'pre') node.tabIndex = 0
  return node
}
