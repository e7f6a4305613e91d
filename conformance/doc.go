// Package conformance checks sellby against recorded replies and against a
// running Redis. It holds only tests, which README.md describes.
package conformance
