module github.com/sellby-dev/sellby/conformance/peers

go 1.26.0

replace github.com/sellby-dev/sellby => ../..

require (
	github.com/dustin/go-humanize v1.1.0
	github.com/spf13/pflag v1.1.0
	github.com/tidwall/redcon v1.6.4
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.51.0
)

require (
	github.com/tidwall/btree v1.1.0 // indirect
	github.com/tidwall/match v1.1.1 // indirect
)
