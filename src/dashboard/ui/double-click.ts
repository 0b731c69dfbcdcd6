// The first click of a double click often changes what lies under the pointer: a row slides up, a dialog opens or
// closes. So a click on a control covers its own spot for a moment, and the second click lands on that cover.

/** A little longer than systems allow between the clicks of a double click. */
export const DOUBLE_CLICK_MS = 600

const CONTROLS = '.button:not(.repeatable), [role=menuitem], [role=switch], [role=option]'

function cover({ detail, target, clientX, clientY }: MouseEvent): void {
  const isByPointer = detail > 0
  if (!isByPointer || !(target as Element).closest(CONTROLS)) return
  const spot = Object.assign(document.createElement('div'), { className: 'clicked-spot' })
  Object.assign(spot.style, { left: `${clientX}px`, top: `${clientY}px` })
  for (const type of ['pointerdown', 'mousedown', 'click']) {
    spot.addEventListener(type, (event) => (event.preventDefault(), event.stopPropagation()))
  }
  document.body.append(spot)
  setTimeout(() => spot.remove(), DOUBLE_CLICK_MS)
}

export const absorbDoubleClicks = () => addEventListener('click', cover, { capture: true })
