package peers

import (
	"testing"

	"github.com/sellby-dev/sellby/conformance/bubble"
)

func TestBubblesWithTheNewestGoRedis(t *testing.T) { bubble.Run(t) }
