// Package view turns bytes into a string, and back, without a copy. It holds the project's only such casts.
package view

import "unsafe"

// String returns a string that shares the bytes. It must not be used once they change.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns the bytes of a string. They must not be changed.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
