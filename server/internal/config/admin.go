package config

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Admin holds the settings about idle clients, the logs of slow commands, and users.
type Admin struct {
	IdleSeconds int // 0 means that no client is closed for being idle

	SlowMicros      int // negative means that no command is logged as slow
	SlowLogLength   int
	SpikeMillis     int // 0 means that no spike of latency is kept
	TrackLatency    bool
	percentilesText string

	ACLLogLength    int
	NewUserChannels string // as a rule
	DebugAllowed    string // yes, no or local
}

var defaultAdmin = Admin{
	SlowMicros: 10_000, SlowLogLength: 128, TrackLatency: true, percentilesText: "50 99 99.9",
	ACLLogLength: 128, NewUserChannels: "resetchannels", DebugAllowed: "yes",
}

// PasswordSetting is requirepass, which replaces the default user's passwords whenever it is set.
var PasswordSetting = text("requirepass", func(v *Values) *string { return &v.Password })

var adminSettings = []*Setting{
	PasswordSetting,
	integer("timeout", anyCount, func(v *Values) *int { return &v.Admin.IdleSeconds }),
	integer("slowlog-log-slower-than", integerIn(-1, math.MaxInt64), func(v *Values) *int { return &v.Admin.SlowMicros }),
	integer("slowlog-max-len", anySize, func(v *Values) *int { return &v.Admin.SlowLogLength }),
	integer("latency-monitor-threshold", anySize, func(v *Values) *int { return &v.Admin.SpikeMillis }),
	flag("latency-tracking", func(v *Values) *bool { return &v.Admin.TrackLatency }),
	{
		Names: []string{"latency-tracking-info-percentiles"}, list: true, parse: percentiles,
		load:  func(v *Values) string { return v.Admin.percentilesText },
		store: func(v *Values, s string) { v.Admin.percentilesText = s },
	},
	integer("acllog-max-len", anySize, func(v *Values) *int { return &v.Admin.ACLLogLength }),
	choice("acl-pubsub-default", "allchannels resetchannels", func(v *Values) *string { return &v.Admin.NewUserChannels }),
	fixed(choice("enable-debug-command", "no yes local", func(v *Values) *string { return &v.Admin.DebugAllowed })),
}

// Percentiles returns those of each command's latency that INFO shows.
func (a Admin) Percentiles() (all []float64) {
	for word := range strings.FieldsSeq(a.percentilesText) {
		percentile, _ := strconv.ParseFloat(word, 64) // which was checked
		all = append(all, percentile)
	}
	return all
}

func percentiles(s string) (string, error) {
	words := strings.Fields(s)
	for i, word := range words {
		percentile, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(percentile) {
			return "", errors.New("Invalid latency-tracking-info-percentiles parameters") //nolint:staticcheck // Redis's words
		}
		if percentile < 0 || percentile > 100 {
			return "", errors.New("latency-tracking-info-percentiles parameters should sit between [0.0,100.0]")
		}
		words[i] = strconv.FormatFloat(percentile, 'f', -1, 64)
	}
	return strings.Join(words, " "), nil
}
