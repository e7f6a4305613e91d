// Package linearizability checks that concurrent clients see one order of
// commands, transactions, scripts, expiries and clock jumps. It holds only
// tests, which are at their best under the race detector.
package linearizability
