package main

import (
	"context"
	"io"
	"net"
	"time"

	"oncecart/internal/localdb/localdbtest"
)

// databaseDelay is added to each round trip, as between the zones of a cloud.
const databaseDelay = time.Millisecond

func measureDistantDatabase(ctx context.Context, s *shop, counted time.Duration) (result, error) {
	proxy, err := localdbtest.NewProxy(s.databases.DatabaseURL, relaySlowly)
	if err != nil {
		return result{}, err
	}
	defer proxy.Close()
	s.settings = []string{"DATABASE_URL=" + proxy.URL}
	defer func() { s.settings = nil }()
	return workload{prepare: ordersOver(1)}.measure(ctx, s, counted, false)
}

func relaySlowly(server, database net.Conn) {
	defer server.Close()
	defer database.Close()
	go func() { _, _ = io.Copy(server, database) }() // it ends when either side is closed
	sent := make([]byte, 1<<20)                      // large, so that a batch is delayed once
	for length, err := server.Read(sent); err == nil; length, err = server.Read(sent) {
		time.Sleep(databaseDelay)
		if _, err := database.Write(sent[:length]); err != nil {
			return
		}
	}
}
