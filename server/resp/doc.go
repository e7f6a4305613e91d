// Package resp reads and writes the Redis protocol, in versions 2 and 3.
//
// A server cuts its input into commands with a [Framer], and encodes replies with
// a [Writer]. A client writes a command with [Writer.Bulks], and reads the replies
// with a [Reader]. To use sellby, none of this is needed: any Redis client will do.
package resp
