package command

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/engine"
)

func TestNothingRunsBeforeAUTH(t *testing.T) {
	h := newTestHub(t, engine.Config{}, Config{Password: "secret"})
	p := h.connect(t)
	for _, cmd := range everyCommand() {
		switch words := callOf(cmd, "1"); {
		case slices.Contains([]string{"auth", "hello", "reset", "quit"}, cmd.name):
		case cmd.subcommands != nil && len(words) > 1:
			assert.Contains(t, p.ask(words...), "unknown subcommand")
		default:
			assert.Contains(t, p.ask(words...), "NOAUTH Authentication required.", cmd.name)
		}
	}
	assert.Zero(t, h.counts.commands)

	assert.Contains(t, p.ask("HELLO", "3"), "-NOAUTH")
	assert.Equal(t, "+OK\r\n+PONG\r\n+RESET\r\n-NOAUTH Authentication required.\r\n",
		string(p.feed([]byte("AUTH secret\nPING\nRESET\nPING\n"))))
}

func TestOnlyTheRightPasswordIsAccepted(t *testing.T) {
	withDefault := access{password: "secret", users: map[string]string{"app": "other"}}
	usersOnly := access{users: withDefault.users}
	for _, user := range []string{"default", "app", "DEFAULT", "stranger", ""} {
		for _, password := range []string{"secret", "other", "secre", "secret\x00", "SECRET", ""} {
			isApp := user == "app" && password == "other"
			assert.Equal(t, isApp || user == "default" && password == "secret", withDefault.allows(user, password), "%q %q", user, password)
			assert.Equal(t, isApp, usersOnly.allows(user, password), "%q %q", user, password)
		}
	}
}
