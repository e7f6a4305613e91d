package main

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"

	"github.com/spf13/cobra"
)

// Go cannot fork, so daemonize starts the program again with daemonMarker in its environment. The daemon gets
// its input on standard input, since a file may be a pipe that was used up. It then answers on the
// descriptor after standard error, with daemonReady or with why it cannot start.
const (
	daemonMarker = "SELLBY_DAEMON"
	daemonReady  = "ready"
	daemonAnswer = 3
)

// startDaemon returns once the daemon serves, so a script can connect at once.
func startDaemon(in input) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(in); err != nil {
		return err
	}
	answers, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer answers.Close()
	daemon := &exec.Cmd{
		Path: self, Args: os.Args, Env: append(os.Environ(), daemonMarker+"=1"),
		Stdin: &encoded, ExtraFiles: []*os.File{theirs},
	}
	err = startDetached(daemon)
	_ = theirs.Close()
	if err != nil {
		return fmt.Errorf("daemonize: %w", err)
	}
	answer, err := io.ReadAll(answers)
	if string(answer) == daemonReady {
		return daemon.Process.Release()
	}
	err = errors.Join(err, daemon.Wait())
	if len(answer) > 0 {
		return errors.New(string(answer))
	}
	return fmt.Errorf("the daemon ended before it was ready: %w", err)
}

func (o *serveOptions) runAsDaemon(cmd *cobra.Command) error {
	parent := os.NewFile(daemonAnswer, "parent")
	answer := func(text string) {
		_, _ = parent.WriteString(text) // which fails only if nobody is waiting for it
		_ = parent.Close()
	}
	var in input
	err := gob.NewDecoder(cmd.InOrStdin()).Decode(&in)
	if err == nil {
		err = o.apply(in)
	}
	if err == nil {
		err = o.serve(cmd, func() { answer(daemonReady) })
	}
	if err != nil {
		answer(err.Error())
	}
	return err
}

// writePIDFile writes the file, if there is one to write, and returns what removes it.
func (o *serveOptions) writePIDFile() (remove func(), err error) {
	path := o.path("pidfile")
	if path == "" {
		return func() {}, nil
	}
	if err := os.WriteFile(path, fmt.Appendln(nil, os.Getpid()), 0o644); err != nil {
		return func() {}, err
	}
	return func() {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() { // people name /dev/null
			_ = os.Remove(path)
		}
	}, nil
}

// supervisor returns the socket of a systemd that waits to hear from the server, or "".
func (o *serveOptions) supervisor() string {
	if mode := o.server.Process["supervised"]; mode == "systemd" || mode == "auto" {
		return os.Getenv("NOTIFY_SOCKET")
	}
	return ""
}

func (o *serveOptions) notifySupervisor() error {
	if o.supervisor() == "" {
		return nil
	}
	conn, err := net.Dial("unixgram", o.supervisor())
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = io.WriteString(conn, "READY=1\n")
	return err
}
