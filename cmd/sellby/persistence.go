package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

func (o *serveOptions) setStartTime(s string) error {
	if strings.EqualFold(s, "saved") {
		o.server.Load.SavedTime = true
		return nil
	}
	t, err := time.Parse(time.RFC3339, strings.ToUpper(s))
	if millis, notNumber := strconv.ParseInt(s, 10, 64); notNumber == nil {
		const leastMillis = 1e11 // in 1973; anything less was meant as seconds
		if millis < leastMillis {
			return errors.New("a number is in milliseconds since 1970, not seconds")
		}
		t, err = time.UnixMilli(millis), nil
	}
	if err != nil || t.IsZero() {
		return errors.New("want saved, a time such as 2027-01-15T08:00:00Z, or Unix milliseconds")
	}
	o.engine.Start, o.server.Load.Time = t, t
	return o.engine.Validate()
}

// withLoadHint names the flag that gets past an error in loading.
func withLoadHint(err error) error {
	if errors.Is(err, engine.ErrUnsupported) {
		return fmt.Errorf("%w (--skip-unsupported loads the rest)", err)
	}
	return err
}

// stopCleanly saves and stops. Like Redis it goes on serving if the save fails, and tries again at the next signal.
func stopCleanly(srv *server.Server, logger *slog.Logger) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	for srv.Shutdown() != nil {
		logger.Error("still serving, since the data is not saved: mend the cause and stop again, or send SHUTDOWN NOSAVE")
		select {
		case <-signals:
		case <-srv.Done():
			return
		}
	}
}
