package wire

import "strings"

// An Info is the reply to INFO, with each heading as a name that has no value. It is empty if the server refused.
type Info map[string]string

// ParseInfo reads the reply to INFO.
func ParseInfo(text string) Info {
	parsed := Info{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		parsed[name] = value
	}
	return parsed
}

// Software names the server, such as "Redis 8.8.0" or "sellby sampled". It is empty if the reply does not.
func (i Info) Software() string {
	for _, kind := range [][2]string{{"sellby", "sellby_sweep"}, {"Valkey", "valkey_version"}, {"Redis", "redis_version"}} {
		if detail := i[kind[1]]; detail != "" {
			return kind[0] + " " + detail
		}
	}
	return ""
}
