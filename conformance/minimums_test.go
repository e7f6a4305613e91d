package conformance

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Whoever imports the fixture gets at least these versions in their own program.
func TestImportersKeepTheirVersions(t *testing.T) {
	versions, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f={{.Path}} {{or .Version .GoVersion}}",
		"github.com/sellby-dev/sellby", "github.com/redis/go-redis/v9", "github.com/spf13/cobra", "github.com/spf13/pflag", "golang.org/x/sync").Output()
	require.NoError(t, err)
	assert.Equal(t, `github.com/sellby-dev/sellby 1.25.0
github.com/redis/go-redis/v9 v9.7.3
github.com/spf13/cobra v1.8.1
github.com/spf13/pflag v1.0.7
golang.org/x/sync v0.18.0
`, string(versions))
}
