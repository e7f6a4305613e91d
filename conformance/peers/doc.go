// Package peers tests sellby with real client libraries, with Redis's own tools
// and against older versions of Redis, and benchmarks its fixture beside miniredis.
//
// It is a module of its own, so that what it requires never reaches the users of the fixture.
package peers
