// "0" to "4", also by place on the keyboard, as French and other layouts need Shift for digits.
export function digitOf(event) {
  return /^[0-4]$/.test(event.key) ? event.key : event.code.match(/^Digit([0-4])$/)?.[1];
}
