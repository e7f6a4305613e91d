package session

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

var updateFlag = flag.Bool("update", false, "rewrite the generated part of "+commandsPage)

const (
	commandsPage  = "../../../docs/commands.md"
	generatedMark = "<!-- The rest is generated: go test ./server/internal/session -run Docs -update -->\n"
)

func readCommandsPage(t *testing.T) (written, generated string) {
	page, err := os.ReadFile(commandsPage)
	require.NoError(t, err)
	written, generated, found := strings.Cut(string(page), generatedMark)
	require.True(t, found)
	return written, generated
}

func TestDocsListEveryCommand(t *testing.T) {
	written, generated := readCommandsPage(t)
	if *updateFlag {
		require.NoError(t, os.WriteFile(commandsPage, []byte(written+generatedMark+commandTables()), 0o644))
		return
	}
	assert.Equal(t, commandTables(), generated, "run this test with -update")
}

func TestDocsCallNoPresentCommandAbsent(t *testing.T) {
	written, _ := readCommandsPage(t)
	_, absent, _ := strings.Cut(written, "## Absent")
	names := regexp.MustCompile("`([A-Z][A-Z -]*)`").FindAllStringSubmatch(absent, -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		assert.Nil(t, spec.Latest.Named(name[1]), "%s is there", name[1])
	}
}

// commandTables has a row for each family and version.
func commandTables() string {
	families := map[string]map[spec.Version][]string{}
	for _, cmd := range spec.All {
		if handlers[cmd.Index] == nil && command.HandlerOf(cmd) == nil || strings.HasSuffix(cmd.Name, "|help") {
			continue
		}
		if families[cmd.Family] == nil {
			families[cmd.Family] = map[spec.Version][]string{}
		}
		name := "`" + strings.ToUpper(strings.ReplaceAll(cmd.Name, "|", " ")) + "`"
		families[cmd.Family][cmd.Since] = append(families[cmd.Family][cmd.Since], name)
	}
	var page strings.Builder
	page.WriteString("\n| Family | Since | Commands |\n| --- | --- | --- |\n")
	for _, family := range slices.Sorted(maps.Keys(families)) {
		for _, version := range slices.Sorted(maps.Keys(families[family])) {
			since := version.String()
			if family == "sellby" {
				since = "not in Redis"
			} else if family == "sentinel" {
				since = "only on the Sentinel"
			} else if version == 0 {
				since = "≤ 6.2"
			}
			fmt.Fprintf(&page, "| %s | %s | %s |\n", family, since, strings.Join(families[family][version], ", "))
		}
	}
	return page.String()
}

func TestEveryRowHasOneHandler(t *testing.T) {
	for _, cmd := range spec.All {
		own, ofData := handlers[cmd.Index] != nil, command.HandlerOf(cmd) != nil
		assert.Equal(t, cmd.Accepts(cmd.NameWords) || !cmd.HasSubcommands(), own != ofData, cmd.Name)
	}
}
