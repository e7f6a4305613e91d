package config

import (
	"errors"
	"slices"
	"strings"
)

const (
	fixedLimits   = "has fixed limits"
	noReplication = "does not replicate (--replica poses as a replica)"
	ownAddress    = "announces the address by which a client reached it"
	goTLS         = "keeps Go's choices for TLS, with versions 1.2 and 1.3"
	plainShutdown = "saves at a signal if it has save points"
	noDelays      = "loads and saves at full speed"
)

// lackingSettings take only the value that is true of sellby. Any other would promise behaviour that is not there.
var lackingSettings = []*Setting{
	only("proto-max-bulk-len", "536870912", memory, fixedLimits),
	only("client-query-buffer-limit", "1073741824", memory, fixedLimits),
	only("tracking-table-max-keys", "1000000", anyCount, fixedLimits),
	only("slowlog-entry-max-argc", "32", anyCount, fixedLimits),
	only("slowlog-entry-max-string-len", "128", memory, fixedLimits),
	only("stream-idmp-duration", "100", anyCount, "takes this for each stream, from XCFGSET"),
	only("stream-idmp-maxsize", "100", anyCount, "takes this for each stream, from XCFGSET"),
	list(inert("client-output-buffer-limit", outputLimits, sameOutputLimits)),

	only("replica-read-only slave-read-only", "yes", yesOrNo, "has no writable replicas"),
	fixed(list(only("replicaof slaveof", "", meaning("", "no one"), noReplication))),
	only("min-replicas-to-write min-slaves-to-write", "0", anyCount, noReplication),

	only("cluster-announce-ip", "", anyText, ownAddress),
	only("cluster-announce-hostname", "", anyText, ownAddress),
	only("cluster-announce-port", "0", anyPort, ownAddress),
	only("cluster-announce-tls-port", "0", anyPort, ownAddress),
	only("cluster-preferred-endpoint-type", "ip", oneOf("ip hostname unknown-endpoint"), ownAddress),
	only("cluster-slot-stats-enabled", "no", anyWord, "keeps no statistics of slots"),

	list(only("tls-protocols", "", meaning("", "tlsv1.2 tlsv1.3", "tlsv1.3 tlsv1.2"), goTLS)),
	only("tls-ciphers", "", anyText, goTLS),
	only("tls-ciphersuites", "", anyText, goTLS),
	only("tls-key-file-pass", "", anyText, "reads only keys that are not encrypted"),
	only("tls-ca-cert-dir", "", anyText, "reads authorities only from tls-ca-cert-file"),
	only("tls-auth-clients-user", "off", anyWord, "logs clients in only by password"),

	fixed(only("aclfile", "", anyText, "takes users only from user lines, which include can read from that file")),
	fixed(only("syslog-enabled", "no", yesOrNo, "logs only to its output or to logfile")),
	only("locale-collate", "", meaning("", "c", "posix", "c.utf-8"), "sorts by bytes"),
	only("key-memory-histograms", "no", yesOrNo, "keeps no such histograms"),
	only("gopher-enabled", "no", yesOrNo, "does not speak Gopher"),
	list(only("shutdown-on-sigint", "default", meaning("default", "default", "now"), plainShutdown)),
	list(only("shutdown-on-sigterm", "default", meaning("default", "default", "now"), plainShutdown)),
	only("key-load-delay", "0", anyInteger, noDelays),
	only("rdb-key-save-delay", "0", anyInteger, noDelays),
}

// lackingLines are those of a redis.conf that are no settings, with why they are refused.
var lackingLines = map[string]string{
	"loadmodule":     "sellby has no modules: remove this",
	"rename-command": "sellby renames no commands: take one away with a rule, as in: user default on >password ~* &* +@all -flushall",
	"sentinel":       "sellby reads no Sentinel's settings: --sentinel-port starts one beside the server",
}

const outputLimits = "normal 0 0 0 slave 268435456 67108864 60 pubsub 33554432 8388608 60"

// sameOutputLimits takes Redis's default limits, and any for replicas, of which there are none.
func sameOutputLimits(s string) (string, error) {
	words := strings.Fields(strings.ToLower(s))
	if len(words)%4 != 0 {
		return "", errors.New("Wrong number of arguments in buffer limit configuration.") //nolint:staticcheck // Redis's words
	}
	for limit := range slices.Chunk(words, 4) {
		hard, hardErr := memory(limit[1])
		soft, softErr := memory(limit[2])
		if hardErr != nil || softErr != nil {
			return "", errMemory
		}
		class, amounts := limit[0], hard+" "+soft+" "+limit[3]
		isDefault := class == "normal" && amounts == "0 0 0" || class == "pubsub" && amounts == "33554432 8388608 60"
		if !isDefault && class != "replica" && class != "slave" {
			return "", errors.New(`sellby has fixed limits, so the value must be "normal 0 0 0" or "pubsub 32mb 8mb 60"`)
		}
	}
	return outputLimits, nil
}
