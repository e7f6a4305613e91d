package session

import (
	"cmp"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/script"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

// maxKeptReply is the largest buffer that is kept for the replies to scripts.
const maxKeptReply = 64 << 10

// A scriptRun is the script or function that is running, and its [script.Host].
type scriptRun struct {
	hub     *Hub
	call    call // on the session of whoever runs the script
	replies resp.Writer
	recent  spec.Cache

	program *script.Program
	words   []string // of the command that runs it
	running script.Stopwatch
	slot    spec.Slot

	readOnly bool
	written  bool // so it cannot be killed
	killed   bool
}

func newScriptRun(h *Hub) *scriptRun {
	r := &scriptRun{hub: h}
	r.call.Call = command.Call{Env: &h.env, W: &r.replies, Indivisible: true, InScript: true}
	return r
}

// runProgram runs a script or a function, if its flags suit the command and the server.
func (c *call) runProgram(p *script.Program, keys, args []string) error {
	declaresWrites := !p.Flags.Has(script.NoWrites | script.Undeclared)
	switch {
	case c.hub.stopsWrites() && declaresWrites:
		return errUnsaved
	case c.onReplica() && declaresWrites:
		return errReadOnly
	case c.Cluster && p.Flags.Has(script.NoCluster):
		return failure("ERR Can not run script on cluster, 'no-cluster' flag is set.")
	case c.hub.full && needsMemory(p.Flags):
		return failure("OOM allow-oom flag is not set on the script, can not run it when used memory > 'maxmemory'")
	case c.Cmd.Is(spec.ReadOnly) && declaresWrites:
		return failure("ERR Can not execute a script with write flag using *_ro command.")
	}
	r := c.hub.scripts.run
	r.call.Session, r.call.dbIndex = c.Session, c.dbIndex
	r.program, r.words = p, c.Words
	r.readOnly = c.Cmd.Is(spec.ReadOnly) || p.Flags.Has(script.NoWrites)
	if c.Cluster {
		r.slot.Holds(c.Cmd, c.Words)
	}
	defer r.end()
	start := len(c.W.Buf)
	if err := p.Run(c.W, keys, args); err != nil {
		return err
	}
	return takeBackError(c.W, start)
}

// takeBackError turns a reply that is an error into the command's own, so that it is counted as one.
func takeBackError(w *resp.Writer, start int) error {
	if len(w.Buf) <= start || resp.Kind(w.Buf[start]) != resp.Error {
		return nil
	}
	err := failure(w.Buf[start+1 : len(w.Buf)-len("\r\n")])
	w.Buf = w.Buf[:start]
	return err
}

func (r *scriptRun) end() {
	r.hub.busy = nil
	r.call.Session, r.program, r.words = nil, nil, nil
	r.running, r.slot = script.Stopwatch{}, spec.Slot{}
	r.written, r.killed = false, false
	if cap(r.replies.Buf) > maxKeptReply {
		r.replies.Buf = nil
	}
}

// Check implements [script.Host].
func (r *scriptRun) Check(words []string) (known, wellFormed, permitted bool) {
	cmd := r.recent.Find(r.hub.version, words)
	wellFormed = r.hub.version.WellFormed(cmd, words)
	return spec.Known(cmd, words), wellFormed, wellFormed && r.call.user.Check(cmd, words).Reason == 0
}

// Call implements [script.Host].
func (r *scriptRun) Call(words []string, resp3 bool) ([]byte, error) {
	cmd := r.recent.Find(r.hub.version, words)
	if err := r.call.admit(fromScript, cmd, words); err != nil {
		r.call.countRefusal(fromScript, cmd, err)
		return nil, err
	}
	r.written = r.written || cmd.Is(spec.Write)
	r.replies = resp.Writer{Buf: r.replies.Buf[:0], RESP3: resp3}
	r.call.invoke(cmd, words)
	if r.replies.Overflowed {
		return nil, failure("ERR a reply to a script cannot be larger than 1 GB")
	}
	return r.replies.Buf, nil
}

// permits is the part of admission that depends on the script.
func (r *scriptRun) permits(cmd *spec.Command) error {
	switch {
	case cmd.Is(spec.NoScript):
		return failure("ERR This Redis command is not allowed from script")
	case r.readOnly && cmd.Is(spec.Write|spec.MayReplicate):
		return failure("ERR Write commands are not allowed from read-only scripts.")
	case r.hub.full && cmd.Is(spec.DenyOOM) && !r.written && !r.program.Flags.Has(script.AllowOOM):
		return engine.ErrOutOfMemory // once it has written, it is not cut in the middle
	}
	return nil
}

func (r *scriptRun) checkSlots(cmd *spec.Command, words []string) error {
	if !new(spec.Slot).Holds(cmd, words) {
		return spec.Errorf("ERR Command '%s' in script attempted to access keys that don't hash to the same slot", cmd.Name)
	}
	if !r.program.Flags.Has(script.AllowCrossSlotKeys) && !r.slot.Holds(cmd, words) {
		return failure("ERR Script attempted to access keys that do not hash to the same slot")
	}
	return nil
}

// Poll implements [script.Host]. Once the script is past the busy threshold, other clients are served from here.
func (r *scriptRun) Poll() error {
	h := r.hub
	elapsed, threshold := r.running.Poll().Milliseconds(), h.settings.BusyMillis
	// A script that is never to be busy still must not keep the server from stopping.
	if elapsed < int64(cmp.Or(threshold, defaultSettings.BusyMillis)) {
		return nil
	}
	if h.stopping.Load() {
		return failure("ERR Script killed as the server is closing")
	}
	if threshold > 0 {
		h.busy = busyError(r.program)
		h.config.Host.ServeOthers()
	}
	if r.killed {
		return failure("ERR Script killed by user with SCRIPT KILL...")
	}
	return nil
}

func busyError(p *script.Program) error {
	if p.IsFunction {
		return failure("BUSY Redis is busy running a script. You can only call FUNCTION KILL or SHUTDOWN NOSAVE.")
	}
	return failure("BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE.")
}

// killScript is for SCRIPT KILL and FUNCTION KILL, each of which stops only its own kind.
func (h *Hub) killScript(isFunction bool) error {
	r := h.scripts.run
	switch {
	case h.busy == nil:
		return failure("NOTBUSY No scripts in execution right now.")
	case r.written:
		return failure("UNKILLABLE Sorry the script already executed write commands against the dataset. " +
			"You can either wait the script termination or kill the server in a hard way using the SHUTDOWN NOSAVE command.")
	case r.program.IsFunction != isFunction:
		return h.busy
	}
	r.killed = true
	return nil
}
