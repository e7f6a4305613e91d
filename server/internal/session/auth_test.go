package session

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func TestNothingRunsBeforeAUTH(t *testing.T) {
	h := newTestHub(t, engine.Config{}, Config{Settings: withPassword})
	p := h.connect(t)
	for _, cmd := range spec.All {
		switch words := callOf(cmd, "1"); {
		case slices.Contains([]string{"auth", "hello", "reset", "quit"}, cmd.Name), cmd.Is(spec.OnlySentinel):
		case cmd.HasSubcommands() && len(words) > 1:
			assert.Contains(t, p.ask(words...), "unknown subcommand")
		default:
			assert.Contains(t, p.ask(words...), "NOAUTH Authentication required.", cmd.Name)
		}
	}
	assert.Zero(t, h.counts.commands)

	assert.Contains(t, p.ask("HELLO", "3"), "-NOAUTH")
	assert.Equal(t, "+OK\r\n+PONG\r\n+RESET\r\n-NOAUTH Authentication required.\r\n",
		string(p.feed([]byte("AUTH secret\nPING\nRESET\nPING\n"))))
}

func TestOnlyTheRightPasswordIsAccepted(t *testing.T) {
	app := map[string]string{"app": "other"}
	withDefault := newTestHub(t, engine.Config{}, Config{Settings: withPassword, Users: app}).connect(t)
	usersOnly := newTestHub(t, engine.Config{}, Config{Users: app}).connect(t)
	for _, user := range []string{"default", "app", "DEFAULT", "stranger", ""} {
		for _, password := range []string{"secret", "other", "secre", "secret\x00", "SECRET", ""} {
			isApp := user == "app" && password == "other"
			assert.Equal(t, isApp || user == "default" && password == "secret", withDefault.ask("AUTH", user, password) == "+OK\r\n", "%q %q", user, password)
			assert.Equal(t, isApp, usersOnly.ask("AUTH", user, password) == "+OK\r\n", "%q %q", user, password)
		}
	}
}
