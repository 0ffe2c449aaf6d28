package localdbtest

import (
	"net"
	"net/url"

	"github.com/jackc/pgx/v5/pgconn"
)

// A Proxy stands on loopback between PostgreSQL and its clients. Closing it ends no connection that is open.
type Proxy struct {
	net.Listener
	// URL leads to the database through the proxy.
	URL string
}

// NewProxy calls relay in a goroutine for each client, with a connection to the database. relay closes both.
func NewProxy(databaseURL string, relay func(client, database net.Conn)) (*Proxy, error) {
	config, err := pgconn.ParseConfig(databaseURL)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go func() {
				if database, err := net.Dial(pgconn.NetworkAddress(config.Host, config.Port)); err == nil {
					relay(client, database)
				} else {
					_ = client.Close()
				}
			}()
		}
	}()
	proxied := url.URL{
		Scheme: "postgres", User: url.UserPassword(config.User, config.Password),
		Host: listener.Addr().String(), Path: config.Database, RawQuery: "sslmode=disable",
	}
	return &Proxy{listener, proxied.String()}, nil
}
