package peers

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/conformance/reference"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

// script runs a program that takes a URL, checks its own replies and ends by saying so.
func script(t *testing.T, interpreter, path string) {
	byAddress(t, func(t *testing.T, addr string) {
		assert.Equal(t, "passed\n", run(t, "", interpreter, path, "redis://"+addr))
	})
}

func needNode(t *testing.T) {
	probe := exec.Command("node", "-e", "require.resolve('bullmq')")
	probe.Dir = "testdata/node"
	if probe.Run() != nil {
		reference.Missing(t, "node, after `npm ci` in testdata/node,")
	}
}

func TestNode(t *testing.T) {
	needNode(t)
	for _, library := range []string{"ioredis", "node-redis", "bullmq"} {
		t.Run(library, func(t *testing.T) { script(t, "node", "testdata/node/"+library+".js") })
	}
	t.Run("sentinel", func(t *testing.T) {
		srv := sellbytest.Start(t, sellbytest.Sentinel("mymaster"))
		assert.Equal(t, "passed\n", run(t, "", "node", "testdata/node/sentinel.js", srv.SentinelAddr()))
	})
}

func TestRedisPy(t *testing.T) {
	const python = "/usr/bin/python3" // the one that sees Debian's packages
	if exec.Command(python, "-c", "import redis").Run() != nil {
		reference.Missing(t, "Debian's python3-redis")
	}
	script(t, python, "testdata/redis_py.py")
}
