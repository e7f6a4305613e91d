package config

// processSettings are for sellby serve to act on. The server only shows them.
var processSettings = []*Setting{
	ofProcess(integer("port", anyPort, func(v *Values) *int { return &v.Port })),
	ofProcess(list(text("bind", func(v *Values) *string { return &v.Bind }))),
	ofProcess(inert("unixsocket", "", anyText)),
	ofProcess(inert("unixsocketperm", "700", permissions)),
	ofProcess(inert("tls-port", "0", anyPort)),
	ofProcess(inert("tls-cert-file", "", anyText)),
	ofProcess(inert("tls-key-file", "", anyText)),
	ofProcess(inert("tls-ca-cert-file", "", anyText)),
	ofProcess(inert("tls-auth-clients", "yes", oneOf("yes no optional"))),
	ofProcess(inert("logfile", "", anyText)),
	ofProcess(inert("pidfile", "", anyText)),
	ofProcess(inert("daemonize", "no", yesOrNo)),
	ofProcess(inert("supervised", "no", oneOf("no auto systemd"))),
	inert("loglevel", "notice", oneOf("debug verbose notice warning nothing")), // clients may set it, but only that at the start counts
}
