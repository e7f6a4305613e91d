// Package lua is the language Lua 5.1, without any library. It knows nothing of Redis.
//
// # Using it
//
// [New] makes a machine, [VM.Compile] turns source into a [Function], and [VM.Run] calls that.
// A library is a table of [Native] functions, each of which reads its arguments from a [Call] and pushes its results.
// An error of Lua is a panic with an [Error], which ends at [Call.Protected], [Call.Resume] or [VM.Run].
//
// # Code that cannot be trusted to end
//
// The machine counts work, and asks [VM.Poll] at intervals whether to go on. It counts memory too, and stops a run
// that holds more than [VM.MemoryLimit]. A Native must take part in both:
//
//   - Work that grows with its input is reported to [VM.Spend] or [VM.SpendBytes].
//   - Memory is reported to [VM.Allocate], which [VM.NewTable], [VM.NewString] and a [Buffer] do by themselves.
//   - A table that is being filled is kept on the stack, where it can be counted.
//
// Calls between Lua functions do not use Go's stack, and coroutines are not goroutines. What does recurse in Go has a limit.
//
// # Reading it
//
// Source passes through these files in order:
//
//	lexer.go       bytes to tokens
//	parser*.go     tokens to the tree of syntax.go, with each name resolved
//	compiler*.go   the tree to the instructions of code.go, which work on registers
//	execute.go     the loop of the machine, which shares the instructions between:
//	  plain.go       their usual cases, such as the sum of two numbers
//	  perform.go     their general cases, with the metamethods of operators.go
//	  thread.go      calls and returns
//
// The data is in value.go, table*.go and coroutine.go, and its memory in memory.go, census.go and arena.go.
//
// A closure gets a copy of each local that it captures. If that local is ever assigned to, the
// copy is of a box that holds it. So a return has no upvalues to close.
package lua
