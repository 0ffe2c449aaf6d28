package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
)

// server is one of the shop's servers, through all its restarts.
type server struct {
	stage *stage
	name  string
	wire  *wire
	log   *os.File

	// url is nil while there is no process. Each takes a new port, since the last one's may have gone to a stranger.
	url      atomic.Pointer[string]
	inFlight atomic.Int32

	process *os.Process
	killed  atomic.Bool
	exited  chan struct{}
}

func (s *stage) newServer(number int) (_ *server, err error) {
	v := &server{stage: s, name: fmt.Sprintf("server-%d", number)}
	if v.wire, err = newWire(s.databases.DatabaseURL); err != nil {
		return nil, err
	}
	s.Cleanup(func() { _ = v.wire.Close() })
	if v.log, err = os.OpenFile(filepath.Join(s.dir, v.name+".log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err != nil {
		return nil, err
	}
	s.Cleanup(func() {
		v.kill()
		_ = v.log.Close()
	})
	return v, nil
}

// start tries again, as a supervisor would, since a server does not start while PostgreSQL is down.
func (v *server) start(ctx context.Context, settings ...string) error {
	return await(ctx, func() error { return v.launch(ctx, settings) })
}

func (v *server) launch(ctx context.Context, settings []string) error {
	// The process outlives the fault that restarts it.
	cmd := v.stage.command(context.WithoutCancel(ctx), "serve", append(settings, "DATABASE_URL="+v.wire.URL)...)
	cmd.Stderr = v.log
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	starting, started := context.WithTimeout(ctx, patience)
	defer started()
	spare := context.AfterFunc(starting, func() { _ = cmd.Process.Kill() })
	url := announcedURL(output)
	if !spare() || url == "" {
		return fmt.Errorf("%s did not start: %w", v.name, cmd.Wait())
	}

	v.process, v.exited = cmd.Process, make(chan struct{})
	v.killed.Store(false)
	v.url.Store(&url)
	go func() {
		defer close(v.exited)
		_, _ = io.Copy(v.log, output)
		err := cmd.Wait()
		v.url.Store(nil)
		v.stage.found.expect(v.killed.Load(), serversStayUp, "%s ended with %v", v.name, err)
	}()
	return nil
}

func announcedURL(output io.Reader) string {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if before, found := strings.CutSuffix(lines.Text(), "/graphql"); found {
			return before[strings.LastIndex(before, " ")+1:]
		}
	}
	return ""
}

func (v *server) kill() {
	if v.process != nil {
		v.killed.Store(true)
		_ = v.process.Kill() // it may have gone already
		<-v.exited
	}
}

func (v *server) restart(ctx context.Context, settings ...string) error {
	v.kill()
	return v.start(ctx, settings...)
}

// whileFrozen stops a process for as long as meanwhile runs.
func whileFrozen(process *os.Process, meanwhile func() error) error {
	if err := process.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	defer func() { _ = process.Signal(syscall.SIGCONT) }()
	return meanwhile()
}
