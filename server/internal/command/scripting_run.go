package command

import (
	"math"
	"sync/atomic"

	"github.com/sellby-dev/sellby/server/internal/script"
)

// maxKeptReply is the largest buffer that is kept for the replies to scripts.
const maxKeptReply = 64 << 10

// A scriptRun is the script or function that is running, and its [script.Host].
type scriptRun struct {
	session Session // that runs its commands
	recent  recentCommands

	// These do not change while the gate is open, so other clients may read them then.
	program    *script.Program
	words      []string // of the command that runs it
	isFunction bool
	running    script.Stopwatch

	readOnly, opened bool
	slot             int
	state            atomic.Int32
}

// The states of a run. One that has written cannot be killed, and one that is killed cannot write.
const (
	untouched = iota
	written
	killed
)

const errKilled failure = "ERR Script killed by user with SCRIPT KILL..."

func newScriptRun(h *Hub) *scriptRun {
	r := &scriptRun{session: Session{hub: h, indivisible: true, authenticated: true}}
	r.session.call.Session = &r.session
	return r
}

// runProgram runs a script or a function, if its flags suit the command and the server.
func (c *call) runProgram(p *script.Program, keys, args []string) error {
	h, declaresWrites := c.hub, !p.Flags.Has(script.NoWrites|script.Undeclared)
	switch {
	case h.replica && declaresWrites:
		return errReadOnly
	case h.config.Cluster && p.Flags.Has(script.NoCluster):
		return failure("ERR Can not run script on cluster, 'no-cluster' flag is set.")
	case c.cmd.is(readonly) && declaresWrites:
		return failure("ERR Can not execute a script with write flag using *_ro command.")
	}
	r := h.scripts.run
	r.program, r.words, r.isFunction, r.running = p, c.words, c.cmd.family == "functions", script.Stopwatch{}
	r.readOnly, r.slot = c.cmd.is(readonly) || p.Flags.Has(script.NoWrites), noSlot
	if h.config.Cluster {
		sameSlot(&r.slot, c.cmd, c.words)
	}
	r.state.Store(untouched)
	s := &r.session
	s.id, s.tx, s.dbIndex, s.user, s.tracker = c.id, c.tx, c.dbIndex, c.user, c.tracker
	defer r.end()
	return p.Run(&c.w, keys, args)
}

func (r *scriptRun) end() {
	if r.opened {
		r.session.hub.gate.shut()
	}
	r.program, r.words, r.opened, r.session.tracker = nil, nil, false, nil
	if cap(r.session.w.Buf) > maxKeptReply {
		r.session.w.Buf = nil
	}
}

// Check implements [script.Host].
func (r *scriptRun) Check(words []string) (known, wellFormed bool) {
	_, err := r.command(words)
	return err != errUnknownInScript, err == nil
}

const errUnknownInScript failure = "ERR Unknown Redis command called from script"

func (r *scriptRun) command(words []string) (*command, error) {
	h := r.session.hub
	switch cmd := r.recent.find(h.version, words); {
	case cmd == nil || cmd.subcommands != nil && len(words) > 1:
		return nil, errUnknownInScript
	case h.wellFormed(cmd, words) != nil:
		return nil, failure("ERR Wrong number of args calling Redis command from script")
	default:
		return cmd, nil
	}
}

// Call implements [script.Host].
func (r *scriptRun) Call(words []string, resp3 bool) ([]byte, error) {
	cmd, err := r.command(words)
	if err == nil {
		err = r.admit(cmd, words)
	}
	if err != nil {
		return nil, err
	}
	s := &r.session
	s.w.Buf, s.w.RESP3, s.w.Overflowed = s.w.Buf[:0], resp3, false
	if s.invoke(cmd, words); s.w.Overflowed {
		return nil, failure("ERR a reply to a script cannot be larger than 1 GB")
	}
	return s.w.Buf, nil
}

func (r *scriptRun) admit(cmd *command, words []string) error {
	h := r.session.hub
	switch {
	case cmd.is(noScript):
		return failure("ERR This Redis command is not allowed from script")
	case r.readOnly && (cmd.is(write) || cmd.name == "publish" || cmd.name == "spublish" || cmd.name == "pfcount"):
		return failure("ERR Write commands are not allowed from read-only scripts.")
	case h.replica && cmd.is(write):
		return errReadOnly
	}
	if h.config.Cluster {
		if err := r.checkSlot(cmd, words); err != nil {
			return err
		}
	}
	if cmd.is(write) && !r.state.CompareAndSwap(untouched, written) && r.state.Load() == killed {
		return errKilled
	}
	return nil
}

func (r *scriptRun) checkSlot(cmd *command, words []string) error {
	if own := noSlot; !sameSlot(&own, cmd, words) {
		return failf("ERR Command '%s' in script attempted to access keys that don't hash to the same slot", cmd.name)
	}
	if !r.program.Flags.Has(script.AllowCrossSlotKeys) && !sameSlot(&r.slot, cmd, words) {
		return failure("ERR Script attempted to access keys that do not hash to the same slot")
	}
	return nil
}

// Poll implements [script.Host].
func (r *scriptRun) Poll() error {
	h := r.session.hub
	elapsed, patience := r.running.Poll(), h.gate.threshold
	if patience == math.MaxInt64 { // a script is never busy then, but the server must be able to stop
		patience = defaultBusyThreshold
	}
	switch {
	case h.lifetime.Err() != nil && elapsed >= patience:
		return failure("ERR Script killed as the server is closing")
	case r.state.Load() == killed:
		return errKilled
	case !r.opened && elapsed >= h.gate.threshold:
		r.opened = true
		h.gate.open(busyError(r.isFunction))
	}
	return nil
}

func busyError(isFunction bool) error {
	if isFunction {
		return failure("BUSY Redis is busy running a script. You can only call FUNCTION KILL or SHUTDOWN NOSAVE.")
	}
	return failure("BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE.")
}

// killScript is for SCRIPT KILL and FUNCTION KILL, each of which stops only its own kind.
func (h *Hub) killScript(isFunction bool) error {
	switch r := h.scripts.run; {
	case h.gate.busy == nil:
		return failure("NOTBUSY No scripts in execution right now.")
	case r.state.Load() != written && r.isFunction != isFunction:
		return h.gate.busy.refusal
	case !r.state.CompareAndSwap(untouched, killed) && r.state.Load() == written:
		return failure("UNKILLABLE Sorry the script already executed write commands against the dataset. " +
			"You can either wait the script termination or kill the server in a hard way using the SHUTDOWN NOSAVE command.")
	}
	return nil
}
