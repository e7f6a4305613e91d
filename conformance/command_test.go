package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/internal/transcript"
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/resp"
)

// described returns the reply of COMMAND INFO less the subcommands, which are asked for by
// themselves, and less the notes of key specs, which are Redis's prose.
func described(c *client, name string) string {
	info := c.do("COMMAND", "INFO", name).Items[0]
	if len(info.Items) != 10 {
		return transcript.Render(info)
	}
	info.Items = info.Items[:9]
	for i, keySpec := range info.Items[8].Items {
		if keySpec.Items[0].Text == "notes" {
			info.Items[8].Items[i].Items = keySpec.Items[2:]
		}
	}
	return transcript.Render(info)
}

func TestCommandInfoAgreesWithRedis(t *testing.T) {
	redis, sellby := realRedis(t), inProcess(t, engine.Config{})
	defer func() { assert.NoError(t, sellby.stop()) }()
	names := slices.DeleteFunc(sellby.control.do("COMMAND", "LIST").Items, func(name resp.Reply) bool {
		return strings.HasPrefix(name.Text, "sellby")
	})
	require.Greater(t, len(names), 290)
	for _, protocol := range []int{2, 3} {
		theirs, ours := redis.connect(protocol), sellby.connect(protocol)
		for _, name := range names {
			assert.Equal(t, described(theirs, name.Text), described(ours, name.Text))
		}
	}
}
