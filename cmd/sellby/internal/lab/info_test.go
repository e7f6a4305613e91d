package lab

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValkeyIsKnownByItsOwnNames(t *testing.T) {
	about := parseInfo("# Server\r\nredis_version:7.2.4\r\nvalkey_version:9.1.0\r\nexpired_fields:12\r\nused_cpu_user:1\r\n")
	assert.Equal(t, "Valkey 9.1.0", about.software())
	assert.EqualValues(t, 12, about.expiredFields())
	assert.False(t, about.cpuMillis().Known())
}
