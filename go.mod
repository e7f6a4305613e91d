module github.com/sellby-dev/sellby

// Whoever imports the fixture inherits these as minimums, so each is the oldest release that serves.
go 1.25.0

// Importers do not inherit this, which is what sellby itself is built and tested with.
toolchain go1.27.0

require (
	github.com/dustin/go-humanize v1.0.1
	github.com/go-analyze/charts v0.6.2
	github.com/google/btree v1.1.2
	github.com/redis/go-redis/v9 v9.7.3
	github.com/segmentio/asm v1.1.3
	github.com/sigurn/crc16 v0.0.0-20211026045750-20ab5afb07e3
	github.com/spf13/cobra v1.8.1
	github.com/spf13/pflag v1.0.7
	github.com/stretchr/testify v1.12.1
	github.com/tidwall/btree v1.8.1
	github.com/tidwall/redcon v1.6.4
	github.com/zeebo/xxh3 v1.0.2
	golang.org/x/sync v0.18.0
)

require (
	github.com/cespare/xxhash/v2 v2.2.0 // indirect
	github.com/dgryski/go-rendezvous v0.0.0-20200823014737-9f7001d12a5f // indirect
	github.com/go-analyze/bulk v0.1.6 // indirect
	github.com/golang/freetype v0.0.0-20170609003504-e2365dfdc4a0 // indirect
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/klauspost/cpuid/v2 v2.0.9 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/image v0.45.0 // indirect
	golang.org/x/sys v0.47.0 // indirect
)
