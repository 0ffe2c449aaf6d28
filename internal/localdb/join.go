package localdb

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

const publishedFile = "servers.json"

// Join returns the servers that another process is running from dir, or starts them if none is.
// Close leaves another process's servers running.
func Join(ctx context.Context, dir string) (*Servers, error) {
	var servers *Servers
	var startErr error
	// The owner may still be starting, or may stop at any moment, so each try begins again from the lock.
	err := poll(ctx, func(pollCtx context.Context) (err error) {
		if servers, startErr = Start(ctx, dir); !errors.Is(startErr, ErrInUse) {
			return nil
		}
		if servers, err = readPublished(dir); err != nil {
			return errors.Join(startErr, err)
		}
		startErr = nil
		return pingPostgres(pollCtx, servers.DatabaseURL)
	})
	if err != nil {
		return nil, err
	}
	return servers, startErr
}

// publish tells Join where the servers are.
func (s *Servers) publish(dir string) error {
	encoded, err := json.Marshal(s)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, publishedFile)
	s.onClose(func() error { return os.Remove(path) })
	return os.WriteFile(path, encoded, 0o600)
}

func readPublished(dir string) (*Servers, error) {
	encoded, err := os.ReadFile(filepath.Join(dir, publishedFile))
	if err != nil {
		return nil, err
	}
	var servers Servers
	if err := json.Unmarshal(encoded, &servers); err != nil {
		return nil, err
	}
	return &servers, nil
}
