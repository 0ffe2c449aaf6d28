// Package natstest runs a real nats-server on loopback, for tests and benchmarks.
package natstest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Server is a nats-server with JetStream. It can be stopped and started again, with its port and its streams.
type Server struct {
	URL string

	program, dir, port string
	process            *exec.Cmd
}

// Start builds the version that tools/nats-server pins, under the repository's root, and runs it with its data in dir.
func Start(ctx context.Context, root, dir string) (*Server, error) {
	// -n builds the tool and prints its path, so the process we stop is the server itself.
	build := exec.CommandContext(ctx, "go", "tool", "-n", "nats-server")
	build.Dir, build.Stderr = filepath.Join(root, "tools", "nats-server"), os.Stderr
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as in CI's other builds, whose cache it then shares
	program, err := build.Output()
	if err != nil {
		return nil, fmt.Errorf("building nats-server: %w", err)
	}
	s := &Server{program: strings.TrimSpace(string(program)), dir: dir, port: "-1"} // any free one
	return s, s.Resume(ctx)
}

// Resume starts a stopped server, which then runs until Stop or the end of the context.
func (s *Server) Resume(ctx context.Context) error {
	s.process = exec.CommandContext(ctx, s.program, "-js", "-sd", s.dir, "-a", "127.0.0.1", "-p", s.port)
	log, err := s.process.StderrPipe()
	if err != nil {
		return err
	}
	if err := s.process.Start(); err != nil {
		return err
	}
	var last string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		last = lines.Text()
		if _, port, ok := strings.Cut(last, "Listening for client connections on 127.0.0.1:"); ok {
			s.port, s.URL = port, "nats://127.0.0.1:"+port
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return nil
		}
	}
	return fmt.Errorf("nats-server did not start (%w): %s", s.process.Wait(), last)
}

// Stop ends the server and waits for it.
func (s *Server) Stop() {
	_ = s.process.Process.Signal(os.Interrupt) // it may have gone already
	_ = s.process.Wait()
}

// Count is how many messages a stream holds on one subject.
func (s *Server) Count(ctx context.Context, stream, subject string) (int, error) {
	conn, err := nats.Connect(s.URL)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		return 0, err
	}
	found, err := js.Stream(ctx, stream)
	if err != nil {
		return 0, err
	}
	info, err := found.Info(ctx, jetstream.WithSubjectFilter(subject))
	if err != nil {
		return 0, err
	}
	return int(info.State.Subjects[subject]), nil
}
