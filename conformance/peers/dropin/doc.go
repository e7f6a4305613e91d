// Package dropin tests what miniredis does. The package above runs the same tests on sellby, with only the import line changed.
package dropin
