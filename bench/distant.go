package main

import (
	"context"
	"io"
	"net"
	"net/url"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// databaseDelay is added to each round trip, as between the zones of a cloud.
const databaseDelay = time.Millisecond

func measureDistantDatabase(ctx context.Context, s *shop, counted time.Duration) (result, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return result{}, err
	}
	defer listener.Close()
	config := s.db.Config()
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	go func() {
		for server, err := listener.Accept(); err == nil; server, err = listener.Accept() {
			go relaySlowly(ctx, server, network, address)
		}
	}()
	distant := url.URL{Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Host: listener.Addr().String(), Path: config.Database, RawQuery: "sslmode=disable"}
	s.settings = []string{"DATABASE_URL=" + distant.String()}
	defer func() { s.settings = nil }()
	return workload{prepare: ordersOver(1)}.measure(ctx, s, counted, false)
}

func relaySlowly(ctx context.Context, server net.Conn, network, address string) {
	defer server.Close()
	database, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return
	}
	defer database.Close()
	go func() { _, _ = io.Copy(server, database) }() // it ends when either side is closed
	for sent := make([]byte, 1<<20); err == nil; {   // large, so that a batch is delayed once
		var length int
		if length, err = server.Read(sent); err == nil {
			time.Sleep(databaseDelay)
			_, err = database.Write(sent[:length])
		}
	}
}
