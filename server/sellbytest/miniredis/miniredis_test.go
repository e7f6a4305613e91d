package miniredis_test

import (
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/sellbytest/miniredis"
)

// What both packages do alike is tested in conformance/peers/dropin. These tests are for the rest.

func TestSellbyGivesTheSameData(t *testing.T) {
	m := miniredis.RunT(t)
	require.NoError(t, m.Set("code", "1234"))
	m.SetTTL("code", time.Minute)
	m.Sellby().AssertTTL(t, "code", time.Minute)
	m.FastForward(time.Minute)
	m.Sellby().AssertExpired(t, "code")
}

func TestWritesOfNothingLeaveNoKey(t *testing.T) {
	m := miniredis.RunT(t)
	m.HSet("hash")
	_, _ = m.Push("list")
	_, _ = m.SetAdd("set")
	for _, values := range [][]string{nil, {"f", "v", "unpaired"}} {
		_, err := m.XAdd("stream", "*", values)
		assert.ErrorContains(t, err, "wrong number of arguments")
	}
	require.NoError(t, m.Set("text", "v"))
	m.SetTTL("text", 0)
	assert.Empty(t, m.Keys())
}

func TestAClosedServerRefusesDial(t *testing.T) {
	m := miniredis.RunT(t)
	m.Close()
	_, err := m.Dial()
	assert.ErrorIs(t, err, syscall.ECONNREFUSED)
	assert.Zero(t, m.CurrentConnectionCount())
}

func TestASubscriberKeepsEveryMessageInOrder(t *testing.T) {
	m := miniredis.RunT(t)
	s := m.NewSubscriber()
	s.Subscribe("news")
	var sent, received []string
	for i := range 3000 {
		sent = append(sent, strconv.Itoa(i))
		m.Publish("news", sent[i])
	}
	m.Close()
	for message := range s.Messages() {
		received = append(received, message.Message)
	}
	assert.Equal(t, sent, received)
}
